from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

import serbench
from serbench import Scaler
from serbench_plugins import papers

PAPERS_FIRST: Any = ["svm", "gmm"]
PAPERS_SECOND: Any = {"svm": {"kernel": "rbf"}}


@dataclass(frozen=True)
class Inputs:
    """Makes level two's input: the responses and then the features, each scaled, with the features weighted."""

    responses: Scaler
    features: Scaler
    weight: float

    def __call__(self, responses: np.ndarray, vectors: np.ndarray) -> serbench.Features:
        if not self.weight:
            return serbench.Features(self.responses(responses))
        gain = np.float32(np.sqrt(self.weight * responses.shape[1] / vectors.shape[1]))
        return serbench.Features(np.hstack([self.responses(responses), gain * self.features(vectors)]))


@dataclass(frozen=True)
class IrModel:
    first: list[serbench.Model]
    inputs: Inputs
    second: serbench.Model

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        responses = np.hstack([_responses(model, features) for model in self.first])
        return self.second.predict(self.inputs(responses, features.vectors))


class InterpreterOfResponses(serbench.Classifier):
    """Vasuki's (2023) two levels: a second classifier reads the first ones' scores, along with the features."""

    citation = papers.HIERARCHICAL

    first: serbench.OneOrMore[serbench.Classifier] = Field(PAPERS_FIRST, min_length=1, description="Any classifiers.")
    second: serbench.Classifier = Field(PAPERS_SECOND, description="Any classifier.")
    feature_weight: float = Field(1.0, ge=0, description="The features' total variance beside the responses'. 0: none.")
    folds: int = Field(5, ge=2, description="Inner folds, which give level two out-of-fold responses to learn from.")

    def wants_frames(self) -> bool:
        return any(classifier.wants_frames() for classifier in self.first)

    def wants_frames_of(self, features: serbench.FeatureSet) -> bool:
        return any(classifier.wants_frames_of(features) for classifier in self.first)

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        first = [classifier.cost(rows, width, emotions) for classifier in self.first]
        second = self.second.cost(rows, width, emotions)
        seconds = self.folds * sum(cost.seconds for cost in first) + second.seconds
        return serbench.Cost(seconds, max(cost.bytes for cost in (*first, second)) + 3 * 4 * rows * width)

    def fit(self, training: serbench.Training, seed: int) -> IrModel:
        responses = np.hstack([self._out_of_fold(classifier, training, seed) for classifier in self.first])
        inputs = Inputs(Scaler.fit(responses), Scaler.of(training), self.feature_weight)
        features = inputs(responses, training.features.vectors)
        second = replace(training, features=features, scaled=True, dev=None)
        everything = np.arange(len(training.emotions))  # each gets a copy, which it is free to change
        first = [classifier.fit(training.take(everything), seed) for classifier in self.first]
        return IrModel(first, inputs, self.second.fit(second, seed))

    def _out_of_fold(self, classifier: serbench.Classifier, training: serbench.Training, seed: int) -> np.ndarray:
        emotions = np.unique(training.emotions)
        responses = np.zeros((len(training.emotions), len(emotions)), np.float32)
        for fitted, held_out in training.inner_folds(self.folds, seed):
            met = np.isin(emotions, training.emotions[fitted])
            if met.sum() > 1:
                scores = _responses(classifier.fit(training.take(fitted), seed), training.features.take(held_out))
                responses[held_out] = scores.min(axis=1, keepdims=True)  # an emotion that it never met ranks last
                responses[np.ix_(held_out, met)] = scores
        return responses


def _responses(model: serbench.Model, features: serbench.Features) -> np.ndarray:
    """Scores less each clip's mean: how well a clip fits all the mixtures at once says nothing of its emotion."""
    scores = np.asarray(model.predict(features.take(np.arange(len(features.vectors)))).scores, np.float32)
    if not np.isfinite(scores).all():
        raise ValueError("a classifier of the first level returned NaN or infinity")
    return scores - scores.mean(axis=1, keepdims=True)
