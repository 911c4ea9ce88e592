"""Adding noise at an exact signal-to-noise ratio."""

import numpy as np


def mix(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """The ratio is of mean powers over the whole clip, and is that of this very noise, not of its expectation."""
    gain = np.sqrt(_energy(samples) / _energy(noise)) * 10 ** (-snr_db / 20)
    mixed = np.float32(gain) * noise
    mixed += samples
    return mixed


def _energy(samples: np.ndarray) -> float:
    with np.errstate(over="ignore"):
        energy = float(samples @ samples)
    if 1e-20 < energy < np.inf:
        return energy
    wide = samples.astype(np.float64)  # the squares of very faint or loud samples do not fit in float32
    return float(wide @ wide)
