"""The task that fits a classifier on some folds and stores its predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from serbench.cache.inputs import Inputs
from serbench.cache.outcomes import Outcome, add_outcomes, read_outcomes
from serbench.cache.store import Store
from serbench.cache.warned import catching_warnings
from serbench.components.classifier import Classifier, Features, Model, Training
from serbench.components.tuning import TunedModel
from serbench.errors import RunError, summary
from serbench.registry import Spec
from serbench.work.components import component, seed_globals
from serbench.work.tables import Rows, Table, TableReader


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


class Failure(Exception):
    """Why a fit gave no answer on a test set, and the row at fault if one is."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason, row)
        self.reason = reason
        self.row = row


Failures = dict[tuple[str, str], Failure]
"""By the keys of the fit and the test set."""


@dataclass(frozen=True)
class FitTask:
    store: Store
    spec: Spec[Classifier]
    inputs: Inputs
    seed: int
    keep_scores: bool
    tables: dict[int, Table]
    orders: list[FitOrder]
    weight: float
    memory: float

    def failed(self, reason: str) -> Failures:
        return {(order.key, test): Failure(reason) for order in self.orders for test in order.tests}

    def __call__(self) -> Failures:
        reader = TableReader(self.store, self.tables)
        failures: Failures = {}
        for order in self.orders:
            if order.tests.keys() <= read_outcomes(self.store, order.key).keys():
                continue  # a worker that then died, or another run, has done it
            with catching_warnings() as warned:
                answers = self._answers(reader, order)
            warned.attribute(self.spec.name, [order.key])
            warned.save(self.store, self.inputs.key)
            self.inputs.save(self.store)
            if outcomes := {test: answer for test, answer in answers.items() if isinstance(answer, Outcome)}:
                add_outcomes(self.store, order.key, outcomes)
            failures |= {(order.key, test): answer for test, answer in answers.items() if isinstance(answer, Failure)}
        return failures

    def fit(self, reader: TableReader, order: FitOrder) -> Model:
        features, targets = reader.features(order.train), order.targets
        copies = len(features.vectors) // len(targets.emotion)
        emotion, recording, group = (np.tile(column, copies) for column in targets[1:])
        seed_globals(self.seed)
        with _failing_as(self.spec.name):
            return component(self.spec).fit(
                Training(features, np.array(targets.emotions)[emotion], recording, group), self.seed
            )

    def _answers(self, reader: TableReader, order: FitOrder) -> dict[str, Outcome | Failure]:
        """By the test set's key."""
        try:
            model = self.fit(reader, order)
        except Failure as failure:
            return dict.fromkeys(order.tests, Failure(failure.reason))
        answers: dict[str, Outcome | Failure] = {}
        # Each test set is predicted alone, so that no answer depends on which others were asked for.
        for test, stretches in order.tests.items():
            seed_globals(self.seed)
            try:
                predicted, scores = predictions(
                    self.spec.name, model, reader.features(stretches), order.targets.emotions
                )
            except Failure as failure:
                answers[test] = Failure(failure.reason, failure.row)
            else:
                chosen = model.chosen if isinstance(model, TunedModel) else ""
                answers[test] = Outcome(predicted, scores if self.keep_scores else scores[:, :0], chosen)
        return answers


def predictions(name: str, model: Model, features: Features, emotions: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Checked predictions, as positions in the sorted `emotions`, and their scores."""
    known, clips = np.array(emotions), len(features.vectors)
    with _failing_as(name):
        prediction = model.predict(features)
        predicted, scores = np.asarray(prediction.emotions).astype(str), np.asarray(prediction.scores, np.float32)
    if predicted.shape != (clips,) or scores.shape != (clips, len(known)):
        raise Failure(f"{name} gave predictions {predicted.shape} and scores {scores.shape} for {clips} clips")
    if (unscored := np.isnan(scores).any(axis=1)).any():
        raise Failure(f"{name} returned NaN", int(unscored.argmax()))
    positions = np.searchsorted(known, predicted).clip(max=len(known) - 1)
    if (strange := known[positions] != predicted).any():
        row = int(strange.argmax())
        raise Failure(f"{name} predicted '{predicted[row]}', which is no emotion of its training set,", row)
    return positions.astype(np.int32), scores


@contextmanager
def _failing_as(name: str) -> Iterator[None]:
    try:
        yield
    except RunError:
        raise
    except (Exception, SystemExit) as error:
        raise Failure(f"{name} raised {summary(error)}") from None
