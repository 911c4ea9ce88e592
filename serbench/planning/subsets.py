"""The sides of a fold, once it has been checked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from serbench.components.training import TrainingLabels
from serbench.corpus.manifest import Manifest
from serbench.planning.clips import LabelledClips


@dataclass(frozen=True, eq=False)
class Subset:
    """The clips on one side of a fold, as ascending rows."""

    clips: LabelledClips
    rows: np.ndarray

    @cached_property
    def by_manifest(self) -> dict[Manifest, np.ndarray]:
        """Each corpus on this side, with the rows of its manifest."""
        manifest, row = self.clips.manifest[self.rows], self.clips.row[self.rows]
        return {self.clips.manifests[position]: row[manifest == position] for position in np.unique(manifest)}

    @cached_property
    def name(self) -> str:
        return "+".join(self.clips.datasets[position].name for position in np.unique(self.clips.dataset[self.rows]))


@dataclass(frozen=True, eq=False)
class LabelledSubset(Subset):
    """A side whose labels a fit may see: for training, or as its dev set."""

    labels: TrainingLabels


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
