"""`{tune: [...]}` in a classifier's option: one value, chosen inside each training fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.components.classifier import Classifier, Cost, Features, Model, Prediction, Training

INNER_FOLDS = 5


@dataclass(frozen=True)
class TunedModel:
    """`chosen` is the winning setting, such as `C=10`."""

    model: Model
    chosen: str

    def predict(self, features: Features) -> Prediction:
        return self.model.predict(features)


class Tuned(Classifier):
    """The candidate with the best UAR on grouped inner folds, fitted again on the whole fold. The first wins a tie."""

    candidates: tuple[Any, ...]
    settings: tuple[str, ...]

    def wants_frames(self) -> bool:
        return any(candidate.wants_frames() for candidate in self.candidates)

    def cost(self, rows: int, width: int, emotions: int) -> Cost:
        seconds, sizes = zip(*(candidate.cost(rows, width, emotions) for candidate in self.candidates), strict=True)
        return Cost(INNER_FOLDS * sum(seconds), max(sizes) + 4 * rows * width)

    def fit(self, training: Training, seed: int) -> TunedModel:
        best = int(np.argmax([_inner_uar(candidate, training, seed) for candidate in self.candidates]))
        return TunedModel(self.candidates[best].fit(training, seed), self.settings[best])


def _inner_uar(candidate: Classifier, training: Training, seed: int) -> float:
    right = np.zeros(len(training.emotions), bool)
    for fitted, held_out in training.inner_folds(INNER_FOLDS, seed):
        if len(np.unique(training.emotions[fitted])) > 1:
            prediction = candidate.fit(training.take(fitted), seed).predict(training.features.take(held_out))
            if np.isnan(prediction.scores).any():
                raise ValueError("a candidate returned NaN on an inner fold")
            right[held_out] = prediction.emotions == training.emotions[held_out]
    emotion = np.unique(training.emotions, return_inverse=True)[1]
    return float(np.mean(np.bincount(emotion, right) / np.bincount(emotion)))
