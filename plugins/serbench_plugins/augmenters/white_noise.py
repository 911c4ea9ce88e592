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
    pairs = -(-length // 2)
    bits = rng.bit_generator.random_raw(pairs).view(np.uint32)  # each draw of 64 bits gives two uniform values
    bits >>= 8
    noise = bits.view(np.int32).astype(np.float32)
    first, second = noise[:pairs], noise[pairs:]
    radius, angle = 1 - first * 2.0**-24, second * np.float32(2 * np.pi * 2.0**-24)
    np.log(radius, out=radius)
    radius *= -2
    np.sqrt(radius, out=radius)
    np.cos(angle, out=first)
    np.sin(angle, out=second)
    first *= radius
    second *= radius
    return noise[:length]
