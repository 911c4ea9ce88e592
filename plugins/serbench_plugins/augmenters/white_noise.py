from typing import Any

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.mixing import mix


class WhiteNoise(serbench.Augmenter):
    """White Gaussian noise."""

    snr_db: serbench.SnrDb = Field(serbench.SnrDb.of(20), description="A number, a list or {min, max, step}.")

    def cache_identity(self) -> dict[str, Any]:
        return {}  # each copy's key holds its own level, so a ladder shares copies with a single level

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return mix(samples, _gaussian(len(samples), draw.rng), draw.snr_db)


def _gaussian(length: int, rng: np.random.Generator) -> np.ndarray:
    """By Box and Muller's transform, which vectorises and so takes under half the time of `rng.standard_normal`."""
    first, second = rng.random((2, -(-length // 2)), dtype=np.float32)
    radius, angle = np.sqrt(-2 * np.log(1 - first)), np.float32(2 * np.pi) * second
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])[:length]
