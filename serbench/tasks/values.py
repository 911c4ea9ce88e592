"""The values that pass between a task and the rest: targets, predictions, and their sums by speaker."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

TaskKind = Literal["categories", "ratings", "votes"]
NO_CLASS = "(other)"
"""The label of a clip for which a system names none of the experiment's classes. Its position is -1."""


class Targets(NamedTuple):
    """What is to be predicted for some clips.

    For categories, `values` is each clip's position in the sorted `names`. For ratings and votes, it is (clips, names).
    """

    names: tuple[str, ...]
    values: np.ndarray

    def take(self, rows: np.ndarray) -> "Targets":
        return Targets(self.names, self.values[rows])


@dataclass(frozen=True)
class Prediction:
    """A label per clip, and (clips, names) `scores` in the order of the training set's `names`.

    For categories, a higher score is a likelier class. Otherwise the scores are the ratings, or the shares of votes.
    """

    emotions: np.ndarray
    scores: np.ndarray

    @classmethod
    def of_highest(cls, emotions: np.ndarray, scores: np.ndarray) -> "Prediction":
        """For each clip, the one of the sorted `emotions` that scores highest."""
        return cls(emotions[scores.argmax(axis=1)], scores)

    @classmethod
    def of_margins(cls, predicted: np.ndarray, margins: np.ndarray) -> "Prediction":
        """From a scikit-learn `decision_function`, which gives a single column for two emotions."""
        return cls(predicted, np.column_stack([-margins, margins]) if margins.ndim == 1 else margins)

    @classmethod
    def of_regression(cls, task: str, names: np.ndarray, values: np.ndarray) -> "Prediction":
        """From a regressor of any task. Shares of votes are raised to 0, and scaled to add up to 1."""
        if task == "votes":
            values = np.maximum(values, 1e-9)
            values = values / values.sum(axis=1, keepdims=True)
        return cls.of_highest(names, values)


class BadPrediction(Exception):
    """The message follows the name of the system that gave it. `row` is the clip at fault, if one is."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.row = row


@dataclass(frozen=True, eq=False)
class Answers:
    """Predictions beside the truth, a row each. Both are in the form of `Targets.values`.

    `speaker`, `fold` and `clip` are numbers from 0. A clip has several rows if it was tested several times.
    """

    names: tuple[str, ...]
    truth: np.ndarray
    predicted: np.ndarray
    speaker: np.ndarray
    fold: np.ndarray
    clip: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Answers":
        columns = (self.truth, self.predicted, self.speaker, self.fold, self.clip)
        return Answers(self.names, *(column[rows] for column in columns))

    def numbered_afresh(self) -> "Answers":
        """With no gaps among the numbers of its speakers, folds and clips."""
        return replace(self, speaker=renumbered(self.speaker), fold=renumbered(self.fold), clip=renumbered(self.clip))

    def sum_by_speaker(self, columns: np.ndarray) -> np.ndarray:
        """From (rows, ...) to (speakers, ...)."""
        flat = columns.reshape(len(columns), -1)
        sums = [np.bincount(self.speaker, column) for column in flat.T]
        return np.column_stack(sums).reshape(-1, *columns.shape[1:])


@dataclass(frozen=True, eq=False)
class Totals:
    """Answers summed by speaker, from which a task's metrics are worked out. `sums` has a row per speaker.

    `clips` counts distinct clips, and `chance` is the score of guessing. `tested` are the names that the truth holds.
    `confusion` is (true, predicted) over the `names`, where the task has such a thing.
    """

    names: tuple[str, ...]
    tested: tuple[str, ...]
    sums: np.ndarray
    clips: int
    chance: float
    confusion: np.ndarray | None


def renumbered(numbers: np.ndarray) -> np.ndarray:
    """In the same order, from 0 and with no gaps."""
    present = np.bincount(numbers) > 0
    return (np.cumsum(present) - 1)[numbers]
