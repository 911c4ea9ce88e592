"""Reading a classifier's input from the cache, normalised if the experiment asks for that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from serbench.cache.packs import Location, StoredFrames, read_vectors
from serbench.cache.store import Store
from serbench.components.classifier import Features

Rows = tuple[tuple[int, np.ndarray], ...]
"""Stretches to stack: the number of a table, and rows of it."""


class Table(NamedTuple):
    """One corpus under one chain: a location per feature set to concatenate, and that of its frames.

    With `groups`, a number per clip (-1 for one that is not used), each group is standardised on its own.
    """

    vectors: tuple[Location, ...]
    frames: Location | None
    groups: np.ndarray | None = None


class TableReader:
    """Reads each table once."""

    def __init__(self, store: Store, tables: Mapping[int, Table]) -> None:
        self._store = store
        self._tables = tables
        self._vectors: dict[int, np.ndarray] = {}
        self._scalings: dict[int, dict[int, _Scaling]] = {}

    def features(self, stretches: Rows) -> Features:
        for table in {table for table, _ in stretches} - self._vectors.keys():
            self._vectors[table], self._scalings[table] = self._read_vectors(table), self._fit_frame_scaler(table)
        vectors = np.concatenate([self._vectors[table][rows] for table, rows in stretches])
        if not (located := [(at, rows) for table, rows in stretches if (at := self._tables[table].frames)]):
            return Features(vectors)
        frames = StoredFrames(self._store, located)
        if self._tables[stretches[0][0]].groups is None:
            return Features(vectors, frames)
        return Features(
            vectors, _Scaled(frames, [self._scalings[table][row] for table, rows in stretches for row in rows])
        )

    def _read_vectors(self, number: int) -> np.ndarray:
        table = self._tables[number]
        vectors = np.hstack([read_vectors(self._store, location) for location in table.vectors])
        for rows in _groups(table):
            vectors[rows] = _standardiser([vectors[rows]])(vectors[rows])
        return vectors

    def _fit_frame_scaler(self, number: int) -> dict[int, "_Scaling"]:
        """By row."""
        table = self._tables[number]
        if table.frames is None:
            return {}
        fitted = [(rows, _standardiser(StoredFrames(self._store, [(table.frames, rows)]))) for rows in _groups(table)]
        return {row: scaling for rows, scaling in fitted for row in rows.tolist()}


_Scaling = Callable[[np.ndarray], np.ndarray]


def _groups(table: Table) -> list[np.ndarray]:
    return (
        []
        if table.groups is None
        else [np.flatnonzero(table.groups == group) for group in np.unique(table.groups) if group >= 0]
    )


def _standardiser(arrays: Iterable[np.ndarray]) -> _Scaling:
    """To zero mean and unit variance over all the arrays' rows, in one pass. A constant column becomes 0."""
    origin, count, sums, squares = np.zeros(1), 0, np.zeros(1), np.zeros(1)
    for array in arrays:
        origin = origin if count else array[0].astype(np.float64)
        shifted = array - origin
        count, sums, squares = count + len(array), sums + shifted.sum(axis=0), squares + np.square(shifted).sum(axis=0)
    deviation = np.sqrt(np.maximum(squares / count - (sums / count) ** 2, 0))
    mean, scale = origin + sums / count, np.where(deviation > 0, deviation, 1)
    return lambda rows: ((rows - mean) / scale).astype(np.float32)


@dataclass(frozen=True)
class _Scaled(Sequence[np.ndarray]):
    frames: Sequence[np.ndarray]
    scalings: list[_Scaling]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: Any) -> Any:
        return (
            _Scaled(self.frames[index], self.scalings[index])
            if isinstance(index, slice)
            else self.scalings[index](self.frames[index])
        )
