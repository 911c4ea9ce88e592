"""The probe of a classifier: some sixty synthetic rows."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from serbench.components.classifier import Classifier, Model
from serbench.components.training import Features, Training, TrainingLabels
from serbench.components.tuning import Tuned
from serbench.execution.probing import Answer, attempt
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import Targets, TaskKind

SPEAKERS = 6
FEWEST_ROWS = 60


class Shape(NamedTuple):
    """What a classifier is fed: the real names and widths, since a plugin's weights may fit no others.

    `frame_width` is 0 if it gets no frames.
    """

    names: tuple[str, ...]
    width: int
    frame_width: int
    task: TaskKind = "categories"

    def training(self) -> Training:
        """Positive values, in which each name leans a little towards a pattern of its own."""
        rng = np.random.default_rng(0)
        rows = np.arange(max(FEWEST_ROWS, SPEAKERS * len(self.names)))
        leanings = rows % len(self.names)
        patterns = rng.random((len(self.names), self.width), np.float32)
        vectors = patterns[leanings] + 4 * rng.random((len(rows), self.width), np.float32)
        frames = [rng.random((20, self.frame_width), np.float32) + np.float32(leaning / 10) for leaning in leanings]
        task = TASKS[self.task]
        values = leanings
        if task.scores_are_answers:
            shares = np.eye(len(self.names) + 1)[leanings] + rng.random((len(rows), len(self.names) + 1))
            shares = shares if len(self.names) == 1 else shares[:, :-1]  # a lone rating must still vary
            values = (shares / shares.sum(axis=1, keepdims=True))[:, : len(self.names)]
        labels = TrainingLabels(self.task, Targets(self.names, values), rows, rows * SPEAKERS // len(rows))
        return labels.training(Features(vectors, frames if self.frame_width else None), task.default_metric.name)

    def test(self) -> Features:
        """Mixtures of training rows, at several levels, since a model may be sure of itself at any one."""
        features = self.training().features
        levels = np.resize(np.array([1, 0.01, 0.1, 10], np.float32), (len(features.vectors), 1))
        return Features(levels * (features.vectors + features.vectors[::-1]) / 2, features.frames)


@dataclass(frozen=True)
class ClassifierProbe:
    shape: Shape

    def __call__(self, classifier: Classifier) -> Answer:
        candidates = classifier.candidates if isinstance(classifier, Tuned) else [classifier]
        return [attempt(partial(self._fit_and_predict, candidate)) for candidate in candidates]

    def _fit_and_predict(self, classifier: Classifier) -> np.ndarray:
        (answer,) = ask_model(classifier.fit(self.shape.training(), 0), self.shape)
        return answer


def ask_model(model: Model, shape: Shape) -> Answer:
    """A row per clip: its scores, and the position of its label."""

    def predict() -> np.ndarray:
        labels, scores = TASKS[shape.task].checked(model.predict(features), shape.names, len(features.vectors))
        return np.column_stack([scores, labels])

    features = shape.test()
    return [attempt(predict)]
