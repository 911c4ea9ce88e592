"""An augmenter: a pure function of a clip and of what was drawn for it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from serbench.components.base import Component
from serbench.components.corpus import About

Role = Literal["train", "test"]


@dataclass(frozen=True)
class Draw:
    """What is particular to one copy of one clip.

    `rng` is seeded from the benchmark's seed and the clip's content. `snr_db` is this copy's level, if the augmenter
    has an `SnrDb` option (else infinity). `choice` is what `Augmenter.choose` picked for the clip.
    """

    rng: np.random.Generator
    snr_db: float = float("inf")
    choice: Any = None


@dataclass(frozen=True)
class Recording:
    """A sound file that an augmenter may draw on, or the stretch of it from `start` to `end` in seconds.

    `content` is a digest of its opening sound and its length. If a test clip's choice is marked `held_out`, the engine
    refuses an experiment in which training hears any of it.
    """

    path: Path
    content: str
    start: float
    end: float
    held_out: bool = False


@dataclass(frozen=True)
class Batch:
    """One corpus at one SNR level, about to be augmented for training or for testing.

    `seeds` has a random 63-bit number per clip, which depends on no other clip. `rng` serves the corpus as a whole.
    `recordings(path)` gives the checked sound files in a folder tree, in an order that depends only on their content.
    """

    role: Role
    seeds: Sequence[int]
    rng: np.random.Generator
    recordings: Callable[[Path], Sequence[Recording]]


class Augmenter(Component):
    """Subclass this and write `apply`."""

    sources: ClassVar[Mapping[str, About]] = {}
    """Collections of sound that it can draw on, by the name that `serbench fetch` takes."""

    def apply(self, samples: np.ndarray, draw: Draw) -> np.ndarray:
        """The changed clip: mono at 16 kHz, of any length, never clipped. Take all randomness from `draw.rng`."""
        raise NotImplementedError(f"{type(self).__name__} must define apply()")

    def choose(self, batch: Batch) -> Sequence[Hashable]:
        """Opt in: pick something for each clip at planning time, such as a noise file. The cache is keyed on it."""
        raise NotImplementedError
