"""The rows of a leaderboard, and means over their cells."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

Cell = dict[str, Any]
"""A row of scores.csv, with its position there as `number`."""


class Entry(NamedTuple):
    """A system and its training set.

    A whole system has no `features` or `classifier`, and an untrained one no `train`.
    """

    system: str
    features: str
    classifier: str
    train: str
    train_share: float

    @classmethod
    def of(cls, cell: Cell) -> "Entry":
        return cls(*(cell[column] for column in cls._fields))

    def shown(self, field: str) -> str:
        return f"{100 * self.train_share:g}%" if field == "train_share" else getattr(self, field)

    @property
    def is_plain_pair(self) -> bool:
        """Whether it goes by its features and its classifier, and has no name of its own."""
        return self.system == f"{self.features} + {self.classifier}"

    @property
    def is_augmented(self) -> bool:
        """Whether its training set is worth naming."""
        return self.train not in ("clean", "")


def condition_of(cell: Cell) -> tuple[str, float | None]:
    """Its test condition and level."""
    return cell["test"], None if math.isnan(cell["snr_db"]) else cell["snr_db"]


def index_of(entries: Sequence[Entry]) -> pd.MultiIndex:
    return pd.MultiIndex.from_tuples(entries, names=Entry._fields)


def telling_apart(entries: Sequence[Entry]) -> list[str]:
    """The fields to name these entries by: those in which they differ, or all that say something if they do not."""
    fields = naming(entries)
    varying = [field for field in fields if len({getattr(entry, field) for entry in entries}) > 1]
    return varying or fields


def naming(entries: Sequence[Entry]) -> list[str]:
    """The fields that say something about these entries."""
    fields = ["features", "classifier"] if all(entry.is_plain_pair for entry in entries) else ["system"]
    if any(entry.is_augmented for entry in entries):
        fields.append("train")
    if any(entry.train_share != 1 for entry in entries):
        fields.append("train_share")
    return fields


def short_names(entries: Sequence[Entry]) -> list[str]:
    fields = telling_apart(entries)
    return [", ".join(filter(None, map(entry.shown, fields))) for entry in entries]


def by_test(cells: Iterable[Cell]) -> dict[str, list[Cell]]:
    grouped = defaultdict(list)
    for cell in cells:
        grouped[cell["test"]].append(cell)
    return grouped


def mean_over(cells: Iterable[Cell], value_of: Callable[[Cell], float]) -> float:
    """Each test condition counts once, however many levels it has. It is NaN if any value is, or there are none."""
    means = [sum(map(value_of, alike)) / len(alike) for alike in by_test(cells).values()]
    return sum(means) / len(means) if means else math.nan


def mean_of(cells: Iterable[Cell], column: str = "score") -> float:
    return mean_over(cells, lambda cell: cell[column])
