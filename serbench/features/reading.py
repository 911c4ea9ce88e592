"""Reading a classifier's input from the cache, normalised if the experiment asks for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from serbench.components.scaling import Scaler
from serbench.components.training import Features
from serbench.execution.cache.store import Store
from serbench.features.audio import AudioTable, LazyAudio
from serbench.features.packs import Location, StoredFrames, read_vectors

Rows = tuple[tuple[int, np.ndarray], ...]
"""Parts to stack: the number of a table, and rows of it."""


class FeatureTable(NamedTuple):
    """One corpus under one chain: a location per feature set to concatenate, and that of its frames.

    A system may be fed its `audio` instead.

    With `groups`, a number per clip (-1 for one that is not used), each group is standardised on its own.
    """

    clips: int
    vectors: tuple[Location, ...]
    frames: Location | None
    groups: np.ndarray | None = None
    audio: AudioTable | None = None

    @property
    def rows_by_group(self) -> list[np.ndarray]:
        if self.groups is None:
            return []
        return [np.flatnonzero(self.groups == group) for group in np.unique(self.groups) if group >= 0]


class FeatureReader:
    """Reads each table once."""

    def __init__(self, store: Store, tables: Mapping[int, FeatureTable]) -> None:
        self._store = store
        self._tables = tables
        self._vectors: dict[int, np.ndarray] = {}
        self._frame_scalers: dict[int, dict[int, Scaler]] = {}

    def features(self, parts: Rows) -> Features:
        for number in {number for number, _ in parts} - self._vectors.keys():
            self._vectors[number] = self._read_vectors(self._tables[number])
            self._frame_scalers[number] = self._fit_frame_scalers(self._tables[number])
        vectors = np.concatenate([self._vectors[number][rows] for number, rows in parts])
        clips = [(audio, row) for number, rows in parts if (audio := self._tables[number].audio) for row in rows]
        return Features(vectors, self._frames(parts), LazyAudio(clips) if clips else None)

    def _frames(self, parts: Rows) -> Sequence[np.ndarray] | None:
        located = [(location, rows) for number, rows in parts if (location := self._tables[number].frames)]
        if not located:
            return None
        frames = StoredFrames(self._store, located)
        if not any(self._frame_scalers[number] for number, _ in parts):
            return frames
        return _Scaled(frames, [self._frame_scalers[number][row] for number, rows in parts for row in rows])

    def _read_vectors(self, table: FeatureTable) -> np.ndarray:
        if not table.vectors:
            return np.zeros((table.clips, 0), np.float32)
        vectors = np.hstack([read_vectors(self._store, location) for location in table.vectors])
        for rows in table.rows_by_group:
            vectors[rows] = Scaler.fit(vectors[rows])(vectors[rows])
        return vectors

    def _fit_frame_scalers(self, table: FeatureTable) -> dict[int, Scaler]:
        """By row."""
        if table.frames is None:
            return {}
        scalers: dict[int, Scaler] = {}
        for rows in table.rows_by_group:
            scaler = Scaler.fit_frames(StoredFrames(self._store, [(table.frames, rows)]))
            scalers |= dict.fromkeys(rows.tolist(), scaler)
        return scalers


@dataclass(frozen=True)
class _Scaled(Sequence[np.ndarray]):
    frames: Sequence[np.ndarray]
    scalers: list[Scaler]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Scaled(self.frames[index], self.scalers[index])
        return self.scalers[index](self.frames[index])
