"""The audio that a system is fed. It is decoded and augmented on access, and never stored."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from serbench.audio.spans import Span
from serbench.components.seeding import generators_kept
from serbench.features.augmenting import CHANGED, ComponentFailure, Copier
from serbench.planning.links import Link

if TYPE_CHECKING:  # which spares workers pandas
    from serbench.planning.augmented import AugmentedCorpus


class AudioTable(NamedTuple):
    """An `AugmentedCorpus` as a job carries it. `digests` are of the clips' samples."""

    spans: list[Span]
    digests: np.ndarray
    links: tuple[Link, ...]
    choices: list[tuple[Hashable, ...]]

    @classmethod
    def of(cls, corpus: "AugmentedCorpus") -> "AudioTable":
        return cls(corpus.manifest.spans, corpus.manifest.audio, corpus.links, corpus.choices)

    def samples(self, row: int) -> np.ndarray:
        if not (copier := Copier.of(self.spans[row], self.digests[row].decode())):
            raise ComponentFailure(CHANGED)
        if not self.links:
            return copier.copy((), ())
        with generators_kept():  # an augmenter seeds them, and the system that reads this may be drawing on them
            return copier.copy(self.links, self.choices[row])


@dataclass(frozen=True)
class LazyAudio(Sequence[np.ndarray]):
    clips: list[tuple[AudioTable, int]]

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return LazyAudio(self.clips[index])
        table, row = self.clips[index]
        return table.samples(row)
