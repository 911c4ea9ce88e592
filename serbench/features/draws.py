"""What is drawn for each clip under a chain of augmenters, and the keys that follow from it."""

from collections.abc import Hashable, Iterable
from dataclasses import astuple
from functools import cache, partial

import numpy as np

from serbench.benchmark.chains import Chain, snr_options
from serbench.components.augmenter import Augmenter, Batch, Role
from serbench.components.base import defines
from serbench.components.configured import Configured
from serbench.corpus.manifest import Manifest
from serbench.corpus.sounds import sound_files
from serbench.errors import InputError, blaming
from serbench.execution.cache.digests import KEY, digest, seed_from
from serbench.execution.identities import Identity
from serbench.execution.session import Session
from serbench.features.probe import ask_augmenter, probe_clips
from serbench.planning.augmented import AugmentedCorpus
from serbench.planning.links import Link


class Draws:
    """`drawn` gathers each corpus under each chain, worked out once whichever experiments and folds use it."""

    def __init__(self, session: Session, seed: int) -> None:
        self.drawn: dict[tuple[Manifest, Chain, Role], AugmentedCorpus] = {}
        self._session = session
        self._seed = seed
        self._key_of = cache(session.keys.of)
        self._recordings = cache(partial(sound_files, session))
        self._identity = cache(self._probed)
        self._links = cache(self._chain_links)
        self._augmented = cache(self._draw)

    def draw(self, manifests: Iterable[Manifest], chains: list[tuple[Chain, Role]]) -> None:
        for manifest in manifests:
            for chain, role in chains:
                # Unless an augmenter chooses by role, both roles share their copies: no clip is on both sides.
                chooses = any(defines(step.augmenter.component, "choose") for step in chain)
                self.drawn[manifest, chain, role] = self._augmented(manifest, chain, role if chooses else "train")

    def _chain_links(self, chain: Chain) -> tuple[Link, ...]:
        """Seeds come from names and levels, not from code, so an upgrade does not change the noise."""
        links, seed, key = [], str(self._seed), ""
        for step in chain:
            seed = digest(seed, step.augmenter.spec.name, astuple(step.level) if step.level else None)
            identity = self._identity(step.augmenter)
            key = digest(key, seed, identity.key)
            links.append(Link(step.augmenter.spec, step.level, seed, key, identity.inputs, identity.is_built_in))
        return tuple(links)

    def _probed(self, augmenter: Configured[Augmenter]) -> Identity:
        identity = self._session.identities.unprobed(augmenter)
        if identity.is_built_in:
            return identity
        seeds = list(range(len(probe_clips())))
        choices = self._choose(augmenter, seeds, 0, "train")
        levels = [level.low for option in snr_options(augmenter.component) for level in option.levels]
        snr_db = np.linspace(min(levels), max(levels), len(seeds)).tolist() if levels else [np.inf] * len(seeds)
        return self._session.identities.probed(identity, partial(ask_augmenter, snr_db=snr_db, choices=choices))

    def _draw(self, manifest: Manifest, chain: Chain, role: Role) -> AugmentedCorpus:
        links = self._links(chain)
        augmenters = tuple(self._identity(step.augmenter) for step in chain)
        digests = manifest.audio.tolist()
        if not any(defines(step.augmenter.component, "choose") for step in chain):
            return AugmentedCorpus(manifest, links, [(None,) * len(links)] * len(digests), manifest.audio, augmenters)
        by_step: list[list[Hashable]] = []
        for step, link in zip(chain, links, strict=True):
            if not defines(step.augmenter.component, "choose"):
                by_step.append([None] * len(digests))
                continue
            seeds = [seed_from(link.seed, audio, "choice") for audio in digests]
            by_step.append(self._choose(step.augmenter, seeds, seed_from(link.seed), role))
        by_clip = list(zip(*by_step, strict=True))
        keys = [digest(audio, self._key_of(choices)) for audio, choices in zip(digests, by_clip, strict=True)]
        return AugmentedCorpus(manifest, links, by_clip, np.array(keys, KEY), augmenters)

    def _choose(self, augmenter: Configured[Augmenter], seeds: list[int], seed: int, role: Role) -> list[Hashable]:
        """A choice for each seed: None, if the augmenter does not choose."""
        if not defines(augmenter.component, "choose"):
            return [None] * len(seeds)
        batch = Batch(role, seeds, np.random.default_rng(seed), self._recordings)
        with blaming(augmenter.spec.name):
            choices = list(augmenter.component.choose(batch))
            if len(choices) != len(seeds):
                raise InputError(f"choose() gave {len(choices)} choices for {len(seeds)} clips")
            for choice in choices:
                self._key_of(choice)  # which raises for one that cannot be keyed
        return choices
