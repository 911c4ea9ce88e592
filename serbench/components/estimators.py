"""scikit-learn's estimators as models of each task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.components.training import Features, Training
from serbench.tasks.values import Prediction


@dataclass(frozen=True)
class EstimatorModel:
    """A fitted scikit-learn estimator, as a `Model`. `emotions` are its training labels, sorted.

    Scores are its probabilities, else its margins, else 1 for the predicted emotion and 0 for the others.
    """

    estimator: Any
    emotions: np.ndarray

    def predict(self, features: Features) -> Prediction:
        predicted = np.asarray(self.estimator.predict(features.vectors)).ravel()
        for method in ("predict_proba", "decision_function"):
            if hasattr(self.estimator, method):
                prediction = Prediction.of_margins(
                    predicted, np.asarray(getattr(self.estimator, method)(features.vectors))
                )
                if prediction.scores.shape[1:] == self.emotions.shape:
                    return prediction
        return Prediction(predicted, (predicted[:, None].astype(str) == self.emotions.astype(str)).astype(np.float32))


@dataclass(frozen=True)
class RegressorModel:
    """A fitted regressor for each of the `names`: ratings, or shares of votes."""

    regressors: list[Any]
    names: np.ndarray
    task: str

    def predict(self, features: Features) -> Prediction:
        values = np.column_stack([regressor.predict(features.vectors) for regressor in self.regressors])
        return Prediction.of_regression(self.task, self.names, values)


@dataclass(frozen=True)
class VoteModel:
    """A classifier that was taught the positions of the `names`, and whose probabilities are the shares of votes."""

    classifier: Any
    names: np.ndarray

    def predict(self, features: Features) -> Prediction:
        shares = np.zeros((len(features.vectors), len(self.names)))
        shares[:, self.classifier.classes_] = self.classifier.predict_proba(features.vectors)
        return Prediction.of_highest(self.names, shares)


def tasks_of(estimator: Any) -> tuple[str, ...]:
    """A regressor learns ratings and votes. A classifier learns votes if it has probabilities and takes weights."""
    from sklearn.utils.validation import has_fit_parameter

    if _is_regressor(estimator):
        return ("ratings", "votes")
    if hasattr(estimator, "predict_proba") and has_fit_parameter(_last_step(estimator), "sample_weight"):
        return ("categories", "votes")
    return ("categories",)


def fit_estimator(build: Callable[[], Any], training: Training) -> EstimatorModel | RegressorModel | VoteModel:
    """`build` makes a new, unfitted estimator."""
    vectors, estimator = training.features.vectors, build()
    if training.task == "categories":
        estimator.fit(vectors, training.emotions)
        return EstimatorModel(estimator, training.names)
    if _is_regressor(estimator):
        regressors = [build() for _ in training.names]
        for regressor, values in zip(regressors, training.targets.T, strict=True):
            regressor.fit(vectors, values)
        return RegressorModel(regressors, training.names, training.task)
    # A clip is taught once for each emotion that has votes, weighted by its share.
    rows, emotions = np.nonzero(training.targets)
    weight = f"{estimator.steps[-1][0]}__sample_weight" if hasattr(estimator, "steps") else "sample_weight"
    estimator.fit(vectors[rows], emotions, **{weight: training.targets[rows, emotions]})
    return VoteModel(estimator, training.names)


def _last_step(estimator: Any) -> Any:
    return estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator


def _is_regressor(estimator: Any) -> bool:
    from sklearn.base import is_regressor

    return hasattr(estimator, "__sklearn_tags__") and bool(is_regressor(estimator))
