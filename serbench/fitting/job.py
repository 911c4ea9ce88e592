"""The job that fits a learner on some folds and stores its predictions."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from serbench.components.answers import Interpreter, UntrainedModel, fitted
from serbench.components.configured import Spec
from serbench.components.learning import Model
from serbench.components.parameters import parameters_of
from serbench.components.seeding import prepare_torch, seed_for_training, seed_globals
from serbench.components.training import Features, Training, TrainingLabels
from serbench.components.tuning import TunedModel
from serbench.errors import RunError, summary
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.store import Store
from serbench.execution.cache.warnings import Warned, catching_warnings
from serbench.execution.instances import component
from serbench.features.augmenting import ComponentFailure
from serbench.features.reading import FeatureReader, FeatureTable, Rows
from serbench.fitting.kept import is_costly, keep_model, kept_model
from serbench.fitting.outcomes import Outcome, add_outcomes, read_outcomes
from serbench.tasks.calibration import confidence_in
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import BadPrediction, Prediction, TaskKind


class LabelledRows(NamedTuple):
    rows: Rows
    labels: TrainingLabels


class FoldRows(NamedTuple):
    """One fit's rows. `tests` are by key. A system that needs no training has no `train`."""

    key: str
    number: int
    names: tuple[str, ...]
    train: LabelledRows | None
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
    spec: Spec[Any]
    label: str
    inputs: Inputs
    seed: int
    task: TaskKind
    metric: str
    keep_scores: bool
    interpreter: Interpreter | None
    tables: dict[int, FeatureTable]
    folds: list[FoldRows]
    weight: float
    memory: float

    def failed(self, reason: str) -> Failures:
        return {(fold.key, test): Failure(reason) for fold in self.folds for test in fold.tests}

    def status(self) -> str:
        """For the main process, while the job runs in another."""
        stored = self.store.get(self._status_entry)
        return stored[0].item() if stored else ""

    @property
    def _status_entry(self) -> str:
        return f"progress/{self.spec.environment.token}-{self.folds[0].key}"

    def __call__(self) -> Failures:
        reader = FeatureReader(self.store, self.tables)
        failures: Failures = {}
        for fold in self.folds:
            if fold.tests.keys() <= read_outcomes(self.store, fold.key).keys():
                continue  # a worker that then died, or another run, has done it
            with catching_warnings() as warned:
                answers = self._answers(reader, fold, warned)
            self._save_context(fold, warned)
            if outcomes := {test: answer for test, answer in answers.items() if isinstance(answer, Outcome)}:
                add_outcomes(self.store, fold.key, outcomes)
            failures |= {(fold.key, test): answer for test, answer in answers.items() if isinstance(answer, Failure)}
        return failures

    def fit(self, reader: FeatureReader, fold: FoldRows) -> Model:
        if self.interpreter:
            return UntrainedModel(self.interpreter)
        assert fold.train
        dev = self._training(reader, fold.dev, None) if fold.dev else None
        training = replace(self._training(reader, fold.train, dev), count_epochs=partial(self._epochs, fold))
        prepare_torch(self.inputs.libraries)
        try:
            with _failing_as(self.spec.name):
                learner = component(self.spec)
                seed_for_training(self.seed)
                return fitted(learner, training, self.seed)
        finally:
            self.store.remove(self._status_entry)

    def _epochs(self, fold: FoldRows, count: int) -> Iterator[int]:
        for epoch in range(count):
            self.store.put(
                self._status_entry, np.array(f"{self.label}, fold {fold.number}: epoch {epoch + 1} of {count}")
            )
            yield epoch

    def _training(self, reader: FeatureReader, side: LabelledRows, dev: Training | None) -> Training:
        return side.labels.training(reader.features(side.rows), self.metric, dev)

    def _save_context(self, fold: FoldRows, warned: Warned) -> None:
        """What was said and read while a result was made. Call it before storing that."""
        warned.attribute(self.spec.name, [fold.key])
        warned.save(self.store, self.inputs.key)
        heard = (link.inputs for table in self.tables.values() if table.audio for link in table.audio.links)
        for inputs in {self.inputs, *heard}:
            inputs.save(self.store)

    def _model(self, reader: FeatureReader, fold: FoldRows, warned: Warned) -> Model:
        """A costly fit is kept, so that a new test set does not repeat it."""
        if model := kept_model(self.store, self.spec, fold.key):
            return model
        started = time.perf_counter()
        model = self.fit(reader, fold)
        if fold.train and is_costly(component(self.spec), time.perf_counter() - started):
            self._save_context(fold, warned)
            if reason := keep_model(self.store, self.spec, fold.key, model, reader.features(fold.train.rows)):
                warnings.warn(f"its fits cannot be kept, so a new test condition repeats them: {reason}", stacklevel=1)
        return model

    def _answers(self, reader: FeatureReader, fold: FoldRows, warned: Warned) -> dict[str, Outcome | Failure]:
        """By the test set's key."""
        try:
            model = self._model(reader, fold, warned)
        except Failure as failure:
            return dict.fromkeys(fold.tests, Failure(failure.reason))
        answers: dict[str, Outcome | Failure] = {}
        chosen, parameters = chosen_by(model), parameters_of(model)
        # Each test set is predicted alone, so that no answer depends on which others were asked for.
        for test, rows in fold.tests.items():
            seed_globals(self.seed)
            features, started = reader.features(rows), time.perf_counter()
            try:
                labels, scores = predictions(self.spec.name, model, features, self.task, fold.names)
            except Failure as failure:
                answers[test] = Failure(failure.reason, failure.row)
            else:
                seconds = time.perf_counter() - started
                kept = scores if self.keep_scores else scores[:, :0]
                answered, confidence = TASKS[self.task].answered(scores), confidence_in(labels, scores)
                answers[test] = Outcome(labels, kept, chosen, answered, confidence, parameters, seconds)
        return answers


def predictions(
    name: str, model: Model, features: Features, task: str, names: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Checked predictions: each clip's label as a position in `names`, and its scores."""
    with _failing_as(name):
        prediction = model.predict(features)
        if not isinstance(prediction, Prediction):
            raise BadPrediction(
                f"returned {type(prediction).__name__} from predict(), where serbench.Prediction(labels, scores) is"
                f" needed, with scores of shape {len(features.vectors), len(names)}"
            )
        return TASKS[task].checked(prediction, names, len(features.vectors))


def chosen_by(model: Model) -> str:
    return model.chosen if isinstance(model, TunedModel) else ""


@contextmanager
def _failing_as(name: str) -> Iterator[None]:
    try:
        yield
    except RunError:
        raise
    except ComponentFailure as failure:
        raise Failure(str(failure)) from None
    except BadPrediction as bad:
        raise Failure(f"{name} {bad.reason}", bad.row) from None
    except (Exception, SystemExit) as error:
        raise Failure(f"{name} raised {summary(error)}") from None
