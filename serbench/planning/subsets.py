"""The sides of a fold, once it has been checked.

A plan may have thousands of folds of a large corpus. So a side keeps one bit for each clip, and whatever has an entry
for each of its clips is worked out when it is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from serbench.components.training import TrainingLabels
from serbench.corpus.manifest import Manifest
from serbench.planning.clips import LabelledClips


class PackedMask(NamedTuple):
    bits: np.ndarray
    length: int
    size: int
    """How many are true."""

    @classmethod
    def of(cls, mask: np.ndarray) -> "PackedMask":
        return cls(np.packbits(mask), len(mask), int(np.count_nonzero(mask)))

    def unpacked(self) -> np.ndarray:
        return np.unpackbits(self.bits, count=self.length).view(bool)


@dataclass(frozen=True, eq=False)
class Subset:
    """The clips on one side of a fold."""

    clips: LabelledClips
    members: PackedMask

    def __len__(self) -> int:
        return self.members.size

    @property
    def rows(self) -> np.ndarray:
        """Ascending."""
        return np.flatnonzero(self.members.unpacked())

    @cached_property
    def manifests(self) -> list[Manifest]:
        return [self.clips.manifests[position] for position in self._present(self.clips.manifest)]

    @property
    def by_manifest(self) -> dict[Manifest, np.ndarray]:
        """Each corpus on this side, with the rows of its manifest."""
        is_member, clips = self.members.unpacked(), self.clips
        return {manifest: clips.row[is_member & clips.is_of[manifest]] for manifest in self.manifests}

    @cached_property
    def name(self) -> str:
        return "+".join(self.clips.datasets[position].name for position in self._present(self.clips.dataset))

    def _present(self, numbers: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.bincount(numbers[self.members.unpacked()]))


@dataclass(frozen=True, eq=False)
class LabelledSubset(Subset):
    """A side whose labels a fit may see: for training, or as its dev set. `names` are those of their targets."""

    labels_of: Callable[[np.ndarray], TrainingLabels]
    names: tuple[str, ...]
    labels_key: str

    @property
    def labels(self) -> TrainingLabels:
        return self.labels_of(self.rows)


@dataclass(frozen=True, eq=False)
class TestSubset(Subset):
    """`set_name` tells it from the other test sets of its corpus, if there are any."""

    shares_speakers: bool
    set_name: str = ""

    @cached_property
    def name(self) -> str:
        corpus = self.clips.datasets[self.clips.dataset[self.rows[0]]].name
        return f"{corpus}/{self.set_name}" if self.set_name else corpus


@dataclass(frozen=True, eq=False)
class CheckedFold:
    """`train` has this `share` of the training speakers. `tests` has a subset per test corpus and test set."""

    number: int
    seed: int
    share: float
    train: LabelledSubset
    dev: LabelledSubset | None
    tests: list[TestSubset]
