"""The job that fits a classifier on some folds and stores its predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from serbench.components.classifier import Classifier, Model
from serbench.components.configured import Spec
from serbench.components.seeding import seed_globals
from serbench.components.training import Features, Training, TrainingLabels
from serbench.components.tuning import TunedModel
from serbench.errors import RunError, summary
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.store import Store
from serbench.execution.cache.warnings import catching_warnings
from serbench.execution.instances import component
from serbench.features.reading import FeatureReader, FeatureTable, Rows
from serbench.fitting.outcomes import Outcome, add_outcomes, read_outcomes
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import BadPrediction


class LabelledRows(NamedTuple):
    rows: Rows
    labels: TrainingLabels


class FoldRows(NamedTuple):
    """One fit's rows. `tests` are by key."""

    key: str
    train: LabelledRows
    dev: LabelledRows | None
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
class FitJob:
    store: Store
    spec: Spec[Classifier]
    inputs: Inputs
    seed: int
    metric: str
    keep_scores: bool
    tables: dict[int, FeatureTable]
    folds: list[FoldRows]
    weight: float
    memory: float

    def failed(self, reason: str) -> Failures:
        return {(fold.key, test): Failure(reason) for fold in self.folds for test in fold.tests}

    def __call__(self) -> Failures:
        reader = FeatureReader(self.store, self.tables)
        failures: Failures = {}
        for fold in self.folds:
            if fold.tests.keys() <= read_outcomes(self.store, fold.key).keys():
                continue  # a worker that then died, or another run, has done it
            with catching_warnings() as warned:
                answers = self._answers(reader, fold)
            warned.attribute(self.spec.name, [fold.key])
            warned.save(self.store, self.inputs.key)
            self.inputs.save(self.store)
            if outcomes := {test: answer for test, answer in answers.items() if isinstance(answer, Outcome)}:
                add_outcomes(self.store, fold.key, outcomes)
            failures |= {(fold.key, test): answer for test, answer in answers.items() if isinstance(answer, Failure)}
        return failures

    def fit(self, reader: FeatureReader, fold: FoldRows) -> Model:
        dev = self._training(reader, fold.dev, None) if fold.dev else None
        training = self._training(reader, fold.train, dev)
        seed_globals(self.seed)
        with _failing_as(self.spec.name):
            return component(self.spec).fit(training, self.seed)

    def _training(self, reader: FeatureReader, side: LabelledRows, dev: Training | None) -> Training:
        return side.labels.training(reader.features(side.rows), self.metric, dev)

    def _answers(self, reader: FeatureReader, fold: FoldRows) -> dict[str, Outcome | Failure]:
        """By the test set's key."""
        try:
            model = self.fit(reader, fold)
        except Failure as failure:
            return dict.fromkeys(fold.tests, Failure(failure.reason))
        task, names = fold.train.labels.task, fold.train.labels.targets.names
        answers: dict[str, Outcome | Failure] = {}
        # Each test set is predicted alone, so that no answer depends on which others were asked for.
        for test, rows in fold.tests.items():
            seed_globals(self.seed)
            try:
                labels, scores = predictions(self.spec.name, model, reader.features(rows), task, names)
            except Failure as failure:
                answers[test] = Failure(failure.reason, failure.row)
            else:
                answers[test] = Outcome(labels, scores if self.keep_scores else scores[:, :0], chosen_by(model))
        return answers


def predictions(
    name: str, model: Model, features: Features, task: str, names: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Checked predictions: each clip's label as a position in `names`, and its scores."""
    with _failing_as(name):
        return TASKS[task].checked(model.predict(features), names, len(features.vectors))


def chosen_by(model: Model) -> str:
    return model.chosen if isinstance(model, TunedModel) else ""


@contextmanager
def _failing_as(name: str) -> Iterator[None]:
    try:
        yield
    except RunError:
        raise
    except BadPrediction as bad:
        raise Failure(f"{name} {bad.reason}", bad.row) from None
    except (Exception, SystemExit) as error:
        raise Failure(f"{name} raised {summary(error)}") from None
