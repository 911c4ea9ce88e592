"""Audio that a program holds in an array."""

from numbers import Real
from typing import Any

import numpy as np

from serbench.audio.samples import AudioError, Decoded, at_full_scale

RATES = (1000, 768_000)
MOST_CHANNELS = 32


def from_array(samples: Any, rate: Any) -> np.ndarray:
    """As the contract has it. Integers count at the scale of their type, or of 16 bits if they fit that."""
    if not isinstance(rate, Real) or not RATES[0] <= float(rate) <= RATES[1]:
        raise AudioError("needs its rate in samples a second, such as 16000, after it")
    try:
        values = np.asarray(samples.detach().cpu() if hasattr(samples, "detach") else samples)
    except (TypeError, ValueError):
        values = np.array(None)
    if values.dtype.kind not in "fiu" or values.ndim not in (1, 2):
        raise AudioError("should hold numbers, as (samples,) or (samples, channels). For a file, use serbench.predict")
    channels = values[:, None] if values.ndim == 1 else values.T if len(values) < values.shape[1] else values
    if not channels.size:
        raise AudioError("is empty: it holds no samples")
    if channels.shape[1] > MOST_CHANNELS:
        raise AudioError(f"has the shape {values.shape}, which is no one recording")
    return Decoded(np.ascontiguousarray(_floats(channels)), round(float(rate))).mono()


def _floats(values: np.ndarray) -> np.ndarray:
    floats = values.astype(np.float32)
    if values.dtype.kind == "f" or values.itemsize == 8:  # 64-bit integers come from a list, which has no scale
        return at_full_scale(floats)
    half = np.float32(2 ** (8 * values.itemsize - 1))
    if values.dtype.kind == "u":
        return floats / half - 1
    return floats / np.float32(2**15) if values.itemsize == 4 and np.abs(floats).max() <= 2**15 else floats / half
