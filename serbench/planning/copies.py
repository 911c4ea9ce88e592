"""A corpus under a chain of augmenters: what is drawn for each clip, and the keys that follow from it."""

from collections.abc import Hashable, Iterable
from dataclasses import astuple, dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from serbench.benchmark.conditions import snr_options
from serbench.benchmark.model import Chain, Step
from serbench.cache.digests import KEY, digest, seed_from
from serbench.components.augmenter import Augmenter, Batch, Role
from serbench.components.base import defines
from serbench.corpus.manifest import Manifest
from serbench.corpus.sounds import sound_files
from serbench.errors import InputError, blaming
from serbench.identities import Identity
from serbench.planning.folds import Side
from serbench.registry import Choice
from serbench.session import Session
from serbench.work.augmenting import Link
from serbench.work.probing import probe_clips


@dataclass(frozen=True, eq=False)
class Copies:
    """One copy of every clip of a corpus. `choices` and `keys` have an entry per clip."""

    manifest: Manifest
    links: tuple[Link, ...]
    choices: list[tuple[Hashable, ...]]
    keys: np.ndarray
    augmenters: tuple[Identity, ...]

    @property
    def chain_key(self) -> str:
        return self.links[-1].key if self.links else "clean"


class Stretch(NamedTuple):
    copies: Copies
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Block:
    """One side of a fold under some chains, stacked chain by chain. `key` stands for all the audio in it."""

    side: Side
    stretches: tuple[Stretch, ...]
    key: str

    def __len__(self) -> int:
        return sum(len(rows) for _, rows in self.stretches)

    @property
    def needed(self) -> tuple[Stretch, ...]:
        """The stretches whose features it takes: under `normalize`, those of its whole pool."""
        if not (groups := self.side.pool.groups):
            return self.stretches
        return tuple(Stretch(copies, np.flatnonzero(groups[copies.manifest] >= 0)) for copies, _ in self.stretches)

    def name_of(self, position: int) -> str:
        """The recording at a position in the stack, for a message."""
        copies, row = [(copies, row) for copies, rows in self.stretches for row in rows][position]
        return copies.manifest.name_of(row)


class CopyPlanner:
    """Works out each corpus's copies once, whichever experiments and folds use them."""

    def __init__(self, session: Session, seed: int) -> None:
        self._session = session
        self._seed = seed
        self._key_of = cache(session.keys.of)
        self._recordings = cache(partial(sound_files, session))
        self.identity = cache(self._identity)
        self._links = cache(self._chain_links)
        self._copies = cache(self._draw)
        self._stretches = cache(self._keyed_stretches)

    def copies(self, manifest: Manifest, chain: Chain, role: Role) -> Copies:
        # Unless an augmenter chooses by role, both roles share their copies: a clip is never on both sides of a fold.
        chooses = any(defines(step.augmenter.component, "choose") for step in chain)
        return self._copies(manifest, chain, role if chooses else "train")

    def block(self, side: Side, chains: Iterable[Chain], role: Role) -> Block:
        keyed = [item for chain in chains for item in self._stretches(side, chain, role)]
        return Block(side, tuple(stretch for stretch, _ in keyed), digest(*(key for _, key in keyed)))

    def _keyed_stretches(self, side: Side, chain: Chain, role: Role) -> list[tuple[Stretch, str]]:
        stretches = [Stretch(self.copies(manifest, chain, role), rows) for manifest, rows in side.parts]
        groups = side.pool.groups

        def key(copies: Copies, rows: np.ndarray) -> str:
            normalised_by = (groups[copies.manifest], copies.keys[groups[copies.manifest] >= 0]) if groups else ()
            return digest(copies.chain_key, copies.keys[rows], *normalised_by)

        return [(stretch, key(*stretch)) for stretch in stretches]

    def _chain_links(self, chain: Chain) -> tuple[Link, ...]:
        """Seeds come from names and levels, not from code, so an upgrade does not change the noise."""
        links, seed, key = [], str(self._seed), ""
        for step in chain:
            seed = digest(seed, step.augmenter.spec.name, step.level and astuple(step.level))
            identity = self.identity(step.augmenter)
            key = digest(key, seed, identity.key)
            links.append(Link(step.augmenter.spec, step.level, seed, key, identity.inputs))
        return tuple(links)

    def _identity(self, augmenter: Choice[Augmenter]) -> Identity:
        identity = self._session.identities.unprobed(augmenter)
        if identity.is_built_in:
            return identity
        seeds = list(range(len(probe_clips())))
        choices = self._choose(augmenter, seeds, 0, "train") or [None] * len(seeds)
        levels = [level.low for option in snr_options(augmenter.component) for level in option.levels]
        snr_db = np.linspace(min(levels), max(levels), len(seeds)).tolist() if levels else [np.inf] * len(seeds)
        return self._session.identities.of_augmenter(augmenter, snr_db, choices)

    def _draw(self, manifest: Manifest, chain: Chain, role: Role) -> Copies:
        links = self._links(chain)
        chosen = [self._choose_for(manifest, step, link, role) for step, link in zip(chain, links, strict=True)]
        augmenters = tuple(self.identity(step.augmenter) for step in chain)
        if not any(chosen):
            return Copies(manifest, links, [(None,) * len(links)] * len(manifest.audio), manifest.audio, augmenters)
        choices = list(zip(*(own or [None] * len(manifest.audio) for own in chosen), strict=True))
        keys = [digest(audio, self._key_of(own)) for audio, own in zip(manifest.audio.tolist(), choices, strict=True)]
        return Copies(manifest, links, choices, np.array(keys, KEY), augmenters)

    def _choose_for(self, manifest: Manifest, step: Step, link: Link, role: Role) -> list[Hashable] | None:
        if not defines(step.augmenter.component, "choose"):
            return None
        seeds = [seed_from(link.seed, audio, "choice") for audio in manifest.audio.tolist()]
        return self._choose(step.augmenter, seeds, seed_from(link.seed), role)

    def _choose(self, augmenter: Choice[Augmenter], seeds: list[int], seed: int, role: Role) -> list[Hashable] | None:
        if not defines(augmenter.component, "choose"):
            return None
        with blaming(augmenter.spec.name):
            choices = list(
                augmenter.component.choose(Batch(role, seeds, np.random.default_rng(seed), self._recordings))
            )
            if len(choices) != len(seeds):
                raise InputError(f"choose() gave {len(choices)} choices for {len(seeds)} clips")
            for choice in choices:
                self._key_of(choice)
        return choices
