"""The built-in classifiers."""

import serbench
from serbench_plugins.classifiers.any_sklearn import Sklearn
from serbench_plugins.classifiers.attentive import Attentive
from serbench_plugins.classifiers.gmm import Gmm
from serbench_plugins.classifiers.ir import InterpreterOfResponses
from serbench_plugins.classifiers.lr import LogisticRegression
from serbench_plugins.classifiers.majority import Majority
from serbench_plugins.classifiers.ridge import Ridge
from serbench_plugins.classifiers.svm import Svm


@serbench.hookimpl
def serbench_classifiers() -> dict[str, type[serbench.Classifier]]:
    return {
        "lr": LogisticRegression,
        "ridge": Ridge,
        "attentive": Attentive,
        "svm": Svm,
        "majority": Majority,
        "gmm": Gmm,
        "ir": InterpreterOfResponses,
        "sklearn": Sklearn,
    }
