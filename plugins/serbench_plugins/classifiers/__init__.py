"""The built-in classifiers."""

import serbench
from serbench_plugins.classifiers.lr import LogisticRegression
from serbench_plugins.classifiers.majority import Majority
from serbench_plugins.classifiers.svm import Svm


@serbench.hookimpl
def serbench_classifiers() -> dict[str, type[serbench.Classifier]]:
    return {
        "lr": LogisticRegression,
        "svm": Svm,
        "majority": Majority,
    }
