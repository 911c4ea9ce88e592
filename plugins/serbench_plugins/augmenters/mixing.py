"""Adding noise at an exact signal-to-noise ratio."""

import numpy as np


def mix(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """The ratio is of mean powers over the whole clip, and is that of this very noise, not of its expectation."""
    gain = np.sqrt(_energy(samples) / _energy(noise)) * 10 ** (-snr_db / 20)
    return samples + np.float32(gain) * noise


def _energy(samples: np.ndarray) -> float:
    wide = samples.astype(np.float64)  # the squares of faint float32 samples underflow
    return float(wide @ wide)
