"""`{tune: [...]}` in a classifier's option: one value, chosen inside each training fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.components.classifier import Classifier
from serbench.components.features import FeatureSet
from serbench.components.learning import Cost, Model
from serbench.components.training import Features, Training
from serbench.tasks.values import Prediction

INNER_FOLDS = 5


@dataclass(frozen=True)
class TunedModel:
    """`chosen` is the winning setting, such as `C=10`."""

    model: Model
    chosen: str

    def predict(self, features: Features) -> Prediction:
        return self.model.predict(features)


class Tuned(Classifier):
    """The candidate that does best on grouped inner folds, fitted again on the whole fold. The first wins a tie."""

    candidates: tuple[Any, ...]
    settings: tuple[str, ...]

    def learns_task(self, task: str) -> bool:
        return all(candidate.learns_task(task) for candidate in self.candidates)

    def wants_frames(self) -> bool:
        return any(candidate.wants_frames() for candidate in self.candidates)

    def wants_frames_of(self, features: FeatureSet) -> bool:
        return any(candidate.wants_frames_of(features) for candidate in self.candidates)

    def seconds_per_second(self, frame_width: int) -> float:
        return INNER_FOLDS * sum(candidate.seconds_per_second(frame_width) for candidate in self.candidates)

    def cost(self, rows: int, width: int, emotions: int) -> Cost:
        seconds, sizes = zip(*(candidate.cost(rows, width, emotions) for candidate in self.candidates), strict=True)
        return Cost(INNER_FOLDS * sum(seconds), max(sizes) + 4 * rows * width)

    def fit(self, training: Training, seed: int) -> TunedModel:
        best = int(np.argmax([_inner_merit(candidate, training, seed) for candidate in self.candidates]))
        return TunedModel(self.candidates[best].fit(training, seed), self.settings[best])


def _inner_merit(candidate: Classifier, training: Training, seed: int) -> float:
    """By the ranked metric, over the predictions of all the inner folds together."""
    tested, labels, scores = [], [], []
    for fitted, held_out in training.inner_folds(INNER_FOLDS, seed):
        inner = training.take(fitted)
        if training.task == "categories" and len(inner.names) < 2:
            continue
        prediction = candidate.fit(inner, seed).predict(training.features.take(held_out))
        if np.isnan(prediction.scores).any():
            raise ValueError("a candidate returned NaN on an inner fold")
        tested.append(held_out)
        labels.append(prediction.emotions)
        scores.append(np.full((len(held_out), len(training.names)), -np.inf))
        scores[-1][:, np.isin(training.names, inner.names)] = prediction.scores
    if not tested:
        return 0
    return training.take(np.concatenate(tested)).merit(Prediction(np.concatenate(labels), np.concatenate(scores)))
