"""Putting a clip through a chain of augmenters."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.audio.samples import SHORTEST_SAMPLES
from serbench.cache.digests import seed_from
from serbench.cache.inputs import Inputs
from serbench.components.augmenter import Augmenter, Draw
from serbench.components.snr import Level
from serbench.errors import summary
from serbench.registry import Spec
from serbench.work.components import component, seed_globals


class ComponentFailure(Exception):
    """A component raised, or returned something unusable. The message starts with its name."""


@dataclass(frozen=True)
class Link:
    """One augmenter of a chain. `key` stands for the chain up to and including it."""

    spec: Spec[Augmenter]
    level: Level | None
    seed: str
    key: str
    inputs: Inputs


class Copier:
    """Makes copies of one clip, which callers must not change. Each reuses the steps that it shares with the last."""

    def __init__(self, samples: np.ndarray, audio: str) -> None:
        self._source = samples
        self._audio = audio
        self._done: list[tuple[tuple[str, Hashable], np.ndarray]] = []

    def copy(self, links: Sequence[Link], choices: Sequence[Hashable]) -> np.ndarray:
        samples = self._source
        for depth, (link, choice) in enumerate(zip(links, choices, strict=True)):
            if depth >= len(self._done) or self._done[depth][0] != (link.key, choice):
                del self._done[depth:]
                self._done.append(((link.key, choice), self._apply(link, choice, samples)))
            samples = self._done[depth][1]
        return samples

    def _apply(self, link: Link, choice: Hashable, samples: np.ndarray) -> np.ndarray:
        seed = seed_from(link.seed, self._audio)
        seed_globals(seed)
        rng = np.random.Generator(np.random.SFC64(seed))
        snr_db = rng.uniform(link.level.low, link.level.high) if link.level else float("inf")
        try:
            changed = component(link.spec).apply(samples.copy(), Draw(rng, snr_db, choice))
        except (Exception, SystemExit) as error:
            raise ComponentFailure(f"{link.spec.name} raised {summary(error)}") from error
        changed = finite_array(changed, 1, link.spec.name)
        if len(changed) < SHORTEST_SAMPLES:  # a clip that was sped up must still fill a frame
            return np.pad(changed, (0, SHORTEST_SAMPLES - len(changed)))
        return changed


def finite_array(value: Any, dimensions: int, name: str) -> np.ndarray:
    """A copy of what the component `name` returned, as float32, provided that it is usable."""
    try:
        with np.errstate(over="ignore"):
            array = np.array(value, dtype=np.float32)
    except (TypeError, ValueError):
        array = None
    if array is None or value is None:
        raise ComponentFailure(f"{name} returned {type(value).__name__}, not an array of numbers")
    if array.ndim != dimensions or not array.size:
        raise ComponentFailure(f"{name} returned an array of shape {array.shape}, not a filled {dimensions}-D one")
    if not np.isfinite(array).all():
        raise ComponentFailure(f"{name} returned NaN or infinity")
    return array
