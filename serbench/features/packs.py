"""Features in the cache.

A *shelf* is a folder for one feature set under one chain of augmenters. It holds immutable *packs*, each written by one
job, and a clip is found in them by its key. So a changed recording costs one extraction, and a corpus shares features
with any other that holds the same audio.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from serbench.execution.cache.digests import KEY, digest
from serbench.execution.cache.store import Mapped, Store


def shelf_name(extractor: str, chain: str) -> str:
    """By their keys."""
    return f"features/{extractor}/{chain}"


def chain_of(shelf: str) -> str:
    return shelf.rpartition("/")[2]


class Slot(NamedTuple):
    """Where one clip's features are, and how many values a vector or frame has."""

    pack: str
    row: int
    width: int


@dataclass(frozen=True)
class Location:
    """Where a list of clips' features are: for each, a position in `packs` (-1 if not needed) and a row there.

    With `columns`, they are those values of the stored vectors.
    """

    packs: tuple[str, ...]
    pack: np.ndarray
    row: np.ndarray
    columns: np.ndarray | None

    @classmethod
    def of(cls, slots: Sequence[Slot | None], columns: np.ndarray | None) -> "Location":
        packs = tuple(dict.fromkeys(slot.pack for slot in slots if slot))
        position = {name: number for number, name in enumerate(packs)}
        pack = [position[slot.pack] if slot else -1 for slot in slots]
        row = [slot.row if slot else 0 for slot in slots]
        return cls(packs, np.array(pack, np.int32), np.array(row, np.int32), columns)

    def place_of(self, clip: int) -> tuple[str, int]:
        """Its pack, and its row there."""
        return self.packs[self.pack[clip]], self.row[clip]


def write_packs(store: Store, shelf: str, features: dict[bytes, np.ndarray]) -> dict[bytes, Slot]:
    """Store (frames, values) arrays by key; a vector is one frame. Widths that differ go to separate packs."""
    slots: dict[bytes, Slot] = {}
    for width in {array.shape[1] for array in features.values()}:
        alike = {key: array for key, array in features.items() if array.shape[1] == width}
        keys = np.array(list(alike), KEY)
        name = f"{shelf}/{digest(keys)}"
        store.put(name, keys, np.cumsum([0, *map(len, alike.values())]), np.concatenate(list(alike.values())))
        slots |= {key: Slot(name, row, width) for row, key in enumerate(alike)}
    return slots


def index_shelf(store: Store, shelf: str) -> dict[bytes, Slot]:
    """What the shelf's sound packs hold."""
    slots: dict[bytes, Slot] = {}
    for name in store.names_in(shelf):
        if entry := store.get(name):
            keys, _, values = entry
            slots |= {key: Slot(name, row, values.shape[1]) for row, key in enumerate(keys.tolist())}
    return slots


def read_vectors(store: Store, location: Location) -> np.ndarray:
    """A (clips, values) array, with zeros for the clips that are not needed."""
    vectors = None
    order = np.argsort(location.pack, kind="stable")
    edges = np.searchsorted(location.pack[order], np.arange(len(location.packs) + 1))
    for position, name in enumerate(location.packs):
        _, values = _read_pack(store, name)
        if location.columns is not None:
            values = values.take(location.columns, axis=1)
        if vectors is None:
            vectors = np.zeros((len(location.pack), values.shape[1]), np.float32)
        clips = order[edges[position] : edges[position + 1]]
        vectors[clips] = values[location.row[clips]]
    assert vectors is not None
    return vectors


class StoredFrames(Sequence[np.ndarray]):
    """Each clip's frames, copied on access from a pack that is mapped into memory."""

    def __init__(self, store: Store, parts: Sequence[tuple[Location, np.ndarray]]) -> None:
        self._store = store
        self._slots = [location.place_of(row) for location, rows in parts for row in rows]
        self._packs: dict[str, tuple[np.ndarray, Mapped]] = {}

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        name, row = self._slots[index]
        if name not in self._packs:
            _, offsets, values = self._store.insist(name, lambda: self._store.layout(name))
            self._packs[name] = offsets.rows(), values
        edges, values = self._packs[name]
        return values.rows(edges[row], edges[row + 1])


def _read_pack(store: Store, name: str) -> Sequence[np.ndarray]:
    return store.insist(name, lambda: store.get(name))[1:]
