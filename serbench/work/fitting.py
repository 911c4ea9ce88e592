"""The task that fits a classifier on some folds and stores its predictions."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from serbench.cache.outcomes import Outcome, add_outcomes
from serbench.cache.packs import Location, StoredFrames, read_vectors
from serbench.cache.store import Store
from serbench.components.classifier import Classifier, Features, Model, Training
from serbench.errors import RunError, summary
from serbench.registry import Spec
from serbench.work.components import component, seed_globals

Rows = tuple[tuple[int, np.ndarray], ...]
"""Stretches to stack: the number of a table, and rows of it."""


class Table(NamedTuple):
    """One corpus under one chain: a location per feature set to concatenate, and that of its frames."""

    vectors: tuple[Location, ...]
    frames: Location | None


class Targets(NamedTuple):
    """For each training clip, before copies are stacked. `emotion` is a position in the sorted `emotions`."""

    emotions: tuple[str, ...]
    emotion: np.ndarray
    recording: np.ndarray
    group: np.ndarray


class FitOrder(NamedTuple):
    key: str
    train: Rows
    targets: Targets
    tests: dict[str, Rows]


class Failure(NamedTuple):
    """Why a fit gave no answer on a test set, and the row at fault if one is."""

    reason: str
    row: int | None = None


Failures = dict[tuple[str, str], Failure]
"""By the keys of the fit and the test set."""


@dataclass(frozen=True)
class FitTask:
    store: Store
    spec: Spec[Classifier]
    seed: int
    keep_scores: bool
    tables: dict[int, Table]
    orders: list[FitOrder]

    @property
    def weight(self) -> float:
        return sum(len(rows) for order in self.orders for _, rows in order.train)

    def failed(self, reason: str) -> Failures:
        return {(order.key, test): Failure(reason) for order in self.orders for test in order.tests}

    def __call__(self) -> Failures:
        @cache
        def vectors(table: int) -> np.ndarray:
            return np.hstack([read_vectors(self.store, location) for location in self.tables[table].vectors])

        def features(stretches: Rows) -> Features:
            located = [(at, rows) for table, rows in stretches if (at := self.tables[table].frames)]
            stacked = np.concatenate([vectors(table)[rows] for table, rows in stretches])
            return Features(stacked, StoredFrames(self.store, located) if located else None)

        failures: Failures = {}
        for order in self.orders:
            model = self._fit(features(order.train), order.targets)
            outcomes = {}
            # Each test set is predicted alone, so that no answer depends on which others were asked for.
            for test, stretches in order.tests.items():
                answer = (
                    model if isinstance(model, Failure) else self._predict(model, features(stretches), order.targets)
                )
                if isinstance(answer, Failure):
                    failures[order.key, test] = answer
                else:
                    outcomes[test] = answer
            if outcomes:
                add_outcomes(self.store, order.key, outcomes)
        return failures

    def _fit(self, features: Features, targets: Targets) -> Model | Failure:
        copies = len(features.vectors) // len(targets.emotion)
        emotion, recording, group = (np.tile(column, copies) for column in targets[1:])
        seed_globals(self.seed)
        try:
            training = Training(features, np.array(targets.emotions)[emotion], recording, group)
            return component(self.spec).fit(training, self.seed)
        except RunError:
            raise
        except (Exception, SystemExit) as error:
            return Failure(f"{self.spec.name} raised {summary(error)}")

    def _predict(self, model: Model, features: Features, targets: Targets) -> Outcome | Failure:
        name, emotions, clips = self.spec.name, np.array(targets.emotions), len(features.vectors)
        seed_globals(self.seed)
        try:
            prediction = model.predict(features)
            predicted, scores = np.asarray(prediction.emotions).astype(str), np.asarray(prediction.scores, np.float32)
        except RunError:
            raise
        except (Exception, SystemExit) as error:
            return Failure(f"{name} raised {summary(error)}")
        if predicted.shape != (clips,) or scores.shape != (clips, len(emotions)):
            return Failure(f"{name} gave predictions {predicted.shape} and scores {scores.shape} for {clips} clips")
        if (unscored := np.isnan(scores).any(axis=1)).any():
            return Failure(f"{name} returned NaN", int(unscored.argmax()))
        positions = np.searchsorted(emotions, predicted).clip(max=len(emotions) - 1)
        if (strange := emotions[positions] != predicted).any():
            row = int(strange.argmax())
            return Failure(f"{name} predicted '{predicted[row]}', which is no emotion of its training set,", row)
        return Outcome(positions.astype(np.int32), scores if self.keep_scores else scores[:, :0])
