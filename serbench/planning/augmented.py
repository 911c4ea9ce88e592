"""Corpora under chains of augmenters, and the stacks of their clips that are trained or tested on."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from serbench.benchmark.chains import Chain
from serbench.components.augmenter import Role
from serbench.corpus.manifest import Manifest
from serbench.execution.cache.digests import digest
from serbench.execution.identities import Identity
from serbench.planning.links import Link
from serbench.planning.subsets import Subset


@dataclass(frozen=True, eq=False)
class AugmentedCorpus:
    """One copy of every clip of a corpus. `choices` and `keys` have an entry per clip."""

    manifest: Manifest
    links: tuple[Link, ...]
    choices: list[tuple[Hashable, ...]]
    keys: np.ndarray
    augmenters: tuple[Identity, ...]

    @classmethod
    def clean(cls, manifest: Manifest) -> "AugmentedCorpus":
        return cls(manifest, (), [()] * len(manifest.audio), manifest.audio, ())

    @property
    def chain_key(self) -> str:
        return self.links[-1].key if self.links else "clean"


Drawn = Mapping[tuple[Manifest, Chain, Role], AugmentedCorpus]


class CorpusRows(NamedTuple):
    corpus: AugmentedCorpus
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Stack:
    """One side of a fold under some chains, chain after chain. `key` stands for all the audio in it."""

    subset: Subset
    corpora: tuple[AugmentedCorpus, ...]
    key: str

    @classmethod
    def under(cls, subset: Subset, chain: Chain, role: Role, drawn: Drawn) -> "Stack":
        corpora, keys = [], []
        for manifest, rows in subset.by_manifest.items():
            corpora.append(corpus := drawn[manifest, chain, role])
            keys.append(digest(corpus.chain_key, corpus.keys.take(rows)))
            if (groups := subset.clips.normalising_groups.get(manifest)) is not None:
                keys.append(digest(groups, corpus.keys[groups >= 0]))
        return cls(subset, tuple(corpora), digest(*keys))

    @classmethod
    def joined(cls, subset: Subset, stacks: Iterable["Stack"]) -> "Stack":
        stacks = list(stacks)
        corpora = tuple(corpus for stack in stacks for corpus in stack.corpora)
        return cls(subset, corpora, digest(*(stack.key for stack in stacks)))

    def __len__(self) -> int:
        return len(self.subset) * len(self.corpora) // len(self.subset.manifests)

    @property
    def parts(self) -> tuple[CorpusRows, ...]:
        rows = self.subset.by_manifest
        return tuple(CorpusRows(corpus, rows[corpus.manifest]) for corpus in self.corpora)

    @property
    def clip_rows(self) -> np.ndarray:
        """For each of its rows, that of its clip among the experiment's."""
        return np.resize(self.subset.rows, len(self))

    @cached_property
    def seconds(self) -> float:
        return float(self.subset.clips.table["seconds"].to_numpy()[self.clip_rows].sum())

    @property
    def needed(self) -> tuple[CorpusRows, ...]:
        """The rows whose features it takes: under `normalize`, all that the experiment uses."""
        if not (groups := self.subset.clips.normalising_groups):
            return self.parts
        return tuple(CorpusRows(corpus, np.flatnonzero(groups[corpus.manifest] >= 0)) for corpus in self.corpora)

    def name_of(self, position: int) -> str:
        """The recording at a position in the stack, for a message."""
        corpus, row = [(corpus, row) for corpus, rows in self.parts for row in rows][position]
        return corpus.manifest.name_of(row)
