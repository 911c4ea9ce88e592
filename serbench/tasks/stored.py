"""The columns of predictions.parquet in which a task keeps the truth and what was predicted."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

SCORE_PREFIX = "score_"
CONFIDENCE = "confidence"


class Coded(NamedTuple):
    """A column as some `values`, and each row's position in them."""

    values: Sequence[Any]
    positions: np.ndarray


class Predicted(NamedTuple):
    """Each row's label as a position in the names, and its (rows, names) scores if they were kept.

    `confidence` is the probability that was given to that label.
    """

    labels: np.ndarray
    scores: np.ndarray | None
    confidence: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Predicted":
        return Predicted(self.labels[rows], *(None if values is None else values[rows] for values in self[1:]))


class StoredRows(Protocol):
    """Some rows of the file, all of one experiment."""

    def texts(self, column: str) -> Coded:
        """With its values distinct and sorted."""
        ...

    def numbers(self, column: str) -> np.ndarray: ...

    def names_after(self, prefix: str) -> tuple[str, ...]:
        """The rest of the name of each column that starts so and has values, sorted."""
        ...


def columns_by_name(prefix: str, names: Sequence[str], values: np.ndarray | None) -> dict[str, np.ndarray]:
    return {} if values is None else {prefix + name: column for name, column in zip(names, values.T, strict=True)}
