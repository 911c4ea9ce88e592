"""What every task does, from reading its targets in a manifest to summing predictions by speaker."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from serbench.tasks.labels import LabelChoice
from serbench.tasks.metric import Metric
from serbench.tasks.stored import SCORE_PREFIX, Coded, Predicted, StoredRows, columns_by_name
from serbench.tasks.values import NO_CLASS, Answers, BadPrediction, Prediction, Targets, TaskKind, Totals

if TYPE_CHECKING:
    import pandas as pd

Ranges = Mapping[str, tuple[float, float]]
"""By rating, its value at the low end of the scale and at the high end."""


@dataclass(frozen=True, eq=False)
class Labelled:
    """Masks over some clips: those that are `kept`, which have `targets`, and those that are wanted but `lacking`."""

    targets: Targets
    kept: np.ndarray
    lacking: np.ndarray
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Task(ABC):
    """An experiment's `target`. Its methods come in the order in which a run uses them."""

    kind: ClassVar[TaskKind]
    metrics: ClassVar[Mapping[str, Metric]]
    """The first is the default."""
    method: ClassVar[str]
    """How it is scored, for a report."""
    noun: ClassVar[str]
    """What one of its names is called."""
    scores_are_answers: ClassVar[bool] = True
    """Whether predictions are judged by their scores, which are then always kept, or by their labels."""
    needs_every_name: ClassVar[bool] = False
    """Whether a system that lacks one of the names cannot be scored at all."""

    @property
    def default_metric(self) -> Metric:
        return next(iter(self.metrics.values()))

    @property
    @abstractmethod
    def written(self) -> Any:
        """As a benchmark file has it."""

    @property
    @abstractmethod
    def targets(self) -> tuple[str, ...]:
        """The names in the `target` column of scores.csv. Each is scored in a cell of its own."""

    @property
    def name(self) -> str:
        return ", ".join(self.targets)

    @abstractmethod
    def described(self, names: int) -> str:
        """With this many names: `7 emotions`."""

    # Reading targets. `clips` are rows of manifests.

    @abstractmethod
    def columns_in(self, clips: "pd.DataFrame") -> list[str]:
        """The columns that hold the targets. Raises `InputError` if they are not there."""

    def labels_in(self, clips: "pd.DataFrame", choice: LabelChoice) -> set[str]:
        """What the keys `relabel` and `emotions` choose among."""
        return set(clips["emotion"].unique()) - {""}

    def doubts(self, clips: "pd.DataFrame", choice: LabelChoice) -> Iterator[str]:
        """Why one corpus's targets are unlikely to be meant as they stand."""
        return iter(())

    @abstractmethod
    def label(
        self, clips: "pd.DataFrame", dataset: np.ndarray, choice: LabelChoice, ranges: Mapping[str, Ranges]
    ) -> Labelled:
        """`dataset` numbers each clip's entry of `corpora`. `ranges` are by the names in the `corpus` column.

        It is negative for a corpus that only joins the training, which has no say in the choice of names.
        """

    def scale_notes(self, corpora: int) -> list[str]:
        """What to know about the units of the targets, when they come from this many corpora."""
        return []

    # Training and predicting.

    def classes(self, targets: Targets) -> np.ndarray:
        """Each clip's class, by which folds can be stratified: "" if the task has none."""
        return np.full(len(targets.values), "")

    def for_training(self, targets: Targets) -> Targets:
        """As a training fold is given them. Raises `InputError` if nothing can be learnt from them."""
        return targets

    def untrained(self, tested: Targets, trained: Sequence[str]) -> set[str]:
        """The names that the tested clips have, and that a model which knows only `trained` cannot predict."""
        return set()

    def checked(self, prediction: Prediction, names: Sequence[str], clips: int) -> tuple[np.ndarray, np.ndarray]:
        """Each clip's label as a position in `names`, and its float32 scores. Raises `BadPrediction`."""
        scores = checked_scores(prediction, names, clips, self.noun)
        if (infinite := np.isinf(scores).any(axis=1)).any():
            raise BadPrediction("returned infinity", int(infinite.argmax()))
        return scores.argmax(axis=1).astype(np.int32), scores

    @abstractmethod
    def from_answers(self, names: Sequence[str], values: np.ndarray) -> Prediction:
        """From a system's (clips, names) numbers, which are NaN where it gave none."""

    def answered(self, scores: np.ndarray) -> np.ndarray:
        """For the scores of such a prediction, a mask over the names: those that the system gave for some clip."""
        return np.isfinite(scores).any(axis=0)

    def scales_from(self, ends: tuple[float, float] | None, ranges: Mapping[str, Ranges]) -> dict[str, list[float]]:
        """By name, the gain and offset that take numbers between these `ends` to the scale of the targets."""
        return {}

    # Storing predictions, and reading them back.

    @abstractmethod
    def number_columns(self, names: Sequence[str], keep_scores: bool) -> dict[str, type]:
        """The columns that it adds to predictions.parquet, with their types."""

    @abstractmethod
    def stored(self, truth: Targets, predicted: Predicted, target: Coded) -> Mapping[str, Coded | np.ndarray]:
        """Those columns, and any of `truth` and `predicted`. `target` is that of each row's cell."""

    @abstractmethod
    def restored(self, rows: StoredRows) -> tuple[Targets, np.ndarray]:
        """The truth, and the predictions in the same form."""

    def shown(self, names: Sequence[str], predicted: Predicted) -> dict[str, np.ndarray]:
        """The columns that `serbench predict` writes."""
        labels = np.array([*names, NO_CLASS])[predicted.labels]
        return {"predicted": labels} | columns_by_name(SCORE_PREFIX, names, predicted.scores)

    # Scoring.

    @abstractmethod
    def totals(self, answers: Answers) -> Totals:
        """For answers that are numbered afresh."""

    def names_held(self, answers: Answers) -> np.ndarray:
        """A mask over the names: those that these clips can be scored on."""
        return np.ones(len(answers.names), bool)

    def clips_of(self, answers: Answers, names: np.ndarray) -> Answers:
        """The answers that count in a score over some of the names, given as a mask."""
        return answers

    def totals_over(self, answers: Answers, names: np.ndarray) -> Totals:
        """The totals for such a score."""
        return self.totals(answers)

    @abstractmethod
    def metric_within(self, column: str) -> Metric | None:
        """For a column that all but gives the target away: a score that still means something in each of its groups."""

    @abstractmethod
    def is_answer(self, column: str) -> bool:
        """Whether a column holds numbers that are to be predicted, so that a report does not group clips by it."""

    def merit(self, metric: str, targets: Targets, predicted: np.ndarray) -> float:
        """A score to choose by, which is higher for better predictions. They have the form of the targets' values."""
        together = np.zeros(len(predicted), int)
        answers = Answers(targets.names, targets.values, predicted, together, together, np.arange(len(predicted)))
        return self.metrics[metric].sign * self.metrics[metric].estimate(self.totals(answers)).value


def checked_scores(prediction: Prediction, names: Sequence[str], clips: int, noun: str) -> np.ndarray:
    scores = np.asarray(prediction.scores, np.float32)
    if scores.shape != (clips, len(names)):
        raise BadPrediction(
            f"gave scores of shape {scores.shape}, where a row per clip and a column per {noun} make"
            f" {clips, len(names)}"
        )
    if (unscored := np.isnan(scores).any(axis=1)).any():
        raise BadPrediction("returned NaN", int(unscored.argmax()))
    return scores


def by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}
