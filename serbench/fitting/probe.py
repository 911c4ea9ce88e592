"""The probe of a classifier, or of a system that learns: a few dozen synthetic rows."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from serbench.audio.samples import RATE
from serbench.components.answers import fitted
from serbench.components.classifier import Classifier
from serbench.components.learning import Model
from serbench.components.seeding import seed_for_training
from serbench.components.system import System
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
    audio: bool = False

    def training(self) -> Training:
        """Positive values, in which each name leans a little towards a pattern of its own. It has one epoch."""
        rng = np.random.default_rng(0)
        rows = np.arange(max(0 if self.audio else FEWEST_ROWS, SPEAKERS * len(self.names)))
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
        audio = [_buzz(110 + 40 * leaning, rng) for leaning in leanings.tolist()] if self.audio else None
        features = Features(vectors, frames if self.frame_width else None, audio)
        training = labels.training(features, task.default_metric.name)
        return replace(training, count_epochs=lambda count: range(min(count, 1)))

    def test(self) -> Features:
        """Mixtures of training rows, at several levels, since a model may be sure of itself at any one."""
        features = self.training().features
        levels = np.resize(np.array([1, 0.01, 0.1, 10], np.float32), (len(features.vectors), 1))
        mixed = replace(features, vectors=levels * (features.vectors + features.vectors[::-1]) / 2)
        return mixed.take(np.arange(SPEAKERS)) if self.audio else mixed


def _buzz(hz: float, rng: np.random.Generator) -> np.ndarray:
    time = np.arange(rng.integers(RATE // 2, RATE)) / RATE
    return (0.3 * (hz * time % 1 - 0.5) + 0.02 * rng.standard_normal(len(time))).astype(np.float32)


@dataclass(frozen=True)
class LearnerProbe:
    shape: Shape

    def __call__(self, learner: Classifier | System) -> Answer:
        candidates = learner.candidates if isinstance(learner, Tuned) else [learner]
        return [attempt(partial(self._fit_and_predict, candidate)) for candidate in candidates]

    def _fit_and_predict(self, learner: Classifier | System) -> np.ndarray:
        seed_for_training(0)
        (answer,) = ask_model(fitted(learner, self.shape.training(), 0), self.shape)
        return answer


def ask_model(model: Model, shape: Shape) -> Answer:
    """A row per clip: its scores, and the position of its label."""

    def predict() -> np.ndarray:
        labels, scores = TASKS[shape.task].checked(model.predict(features), shape.names, len(features.vectors))
        return np.column_stack([scores, labels])

    features = shape.test()
    return [attempt(predict)]
