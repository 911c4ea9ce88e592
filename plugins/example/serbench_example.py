"""A plugin with a corpus and a classifier."""

import re
from pathlib import Path

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import serbench

NAME = re.compile(r"(?P<speaker>(?P<sex>[fm])\d+)-(?P<emotion>[a-z]+)-\d+")


class Helpline(serbench.Corpus):
    """An imaginary corpus of calls, named like f03-angry-12.wav."""

    about = serbench.About(language="en", licence="private", how_to_get="Copy the recordings there.")

    def describe(self, path: Path) -> serbench.Labels | None:
        if not (name := NAME.fullmatch(path.stem)):
            return None
        return serbench.Labels(name["speaker"], name["emotion"], sex="female" if name["sex"] == "f" else "male")


class Lda(serbench.Classifier):
    """Linear discriminant analysis, with its covariance shrunk."""

    shrinkage: float = 0.3

    def build(self, seed: int) -> Pipeline:
        return make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=self.shrinkage))


@serbench.hookimpl
def serbench_corpora() -> dict[str, type[serbench.Corpus]]:
    return {"helpline": Helpline}


@serbench.hookimpl
def serbench_classifiers() -> dict[str, type[serbench.Classifier]]:
    return {"lda": Lda}
