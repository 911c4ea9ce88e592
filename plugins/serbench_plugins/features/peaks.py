"""Peaks of sampled curves, as compiled kernels."""

import numpy as np

from serbench_plugins.features.kernels import kernel


@kernel(error_model="numpy")
def vertex(below: float, peak: float, above: float) -> tuple[float, float]:
    """The top of the parabola through a local maximum and its neighbours: its offset in samples, and its height."""
    shift = (above - below) / (2 * ((peak - below) + (peak - above)))
    return shift, peak + shift * (above - below) / 4


@kernel(error_model="numpy")
def to_peak(samples: np.ndarray) -> np.ndarray:
    """Scaled to a peak of 1. Less the sign, a float32's bits rise with its size, and they are quicker to compare."""
    bits, highest = samples.view(np.int32), np.int32(1)
    for place in range(len(bits)):
        highest = max(highest, np.int32(bits[place] & 0x7FFFFFFF))
    return samples / np.full(1, highest, np.int32).view(np.float32)[0]
