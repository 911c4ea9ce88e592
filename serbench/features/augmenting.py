"""Putting a clip through a chain of augmenters."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from serbench.audio.samples import SHORTEST_SAMPLES, AudioError
from serbench.audio.spans import Span
from serbench.components.augmenter import Draw
from serbench.components.seeding import prepare_torch, seed_globals
from serbench.errors import summary
from serbench.execution.cache.digests import digest, seed_from
from serbench.execution.instances import component
from serbench.planning.links import Link

CHANGED = "the audio changed during the run"


class ComponentFailure(Exception):
    """A component raised, or returned something unusable. The message starts with its name."""


class Copier:
    """Makes copies of one clip, which callers must not change. Each reuses the steps that it shares with the last."""

    def __init__(self, samples: np.ndarray, audio: str) -> None:
        self._source = samples
        self._audio = audio
        self._steps: list[tuple[str, Hashable]] = []
        self._results: list[np.ndarray] = []

    @classmethod
    def of(cls, span: Span, audio: str) -> "Copier | None":
        """None if the file is not what was checked, since its results would be stored under the wrong key."""
        try:
            samples = span.read()
        except AudioError:
            return None
        return cls(samples, audio) if digest(samples) == audio else None

    def copy(self, links: Sequence[Link], choices: Sequence[Hashable]) -> np.ndarray:
        samples = self._source
        for depth, (link, choice) in enumerate(zip(links, choices, strict=True)):
            step = (link.key, choice)
            if depth >= len(self._steps) or self._steps[depth] != step:
                del self._steps[depth:], self._results[depth:]
                self._results.append(self._apply(link, choice, samples))
                self._steps.append(step)
            samples = self._results[depth]
        return samples

    def _apply(self, link: Link, choice: Hashable, samples: np.ndarray) -> np.ndarray:
        seed = seed_from(link.seed, self._audio)
        if not link.is_built_in:  # a plugin may draw on a global generator, or change its input
            prepare_torch(link.inputs.libraries)
            seed_globals(seed)
            samples = samples.copy()
        rng = np.random.Generator(np.random.SFC64(seed))
        snr_db = rng.uniform(link.level.low, link.level.high) if link.level else float("inf")
        try:
            changed = component(link.spec).apply(samples, Draw(rng, snr_db, choice))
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
