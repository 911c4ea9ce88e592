"""Convolving with a room's response."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from serbench import RATE

Tail = Annotated[
    Literal["trim", "keep"], Field(description="trim: aligned with the input, and as long. keep: delay and tail stay.")
]


def reverberate(samples: np.ndarray, response: np.ndarray, tail: str) -> np.ndarray:
    from scipy import fft

    first, last = 0, len(samples) + len(response) - 1
    if tail == "trim":
        first = direct_sound(response)
        last = first + len(samples)
        response = response[:last]
    size = fft.next_fast_len(len(samples) + len(response) - 1, real=True)
    return fft.irfft(fft.rfft(samples, size) * fft.rfft(response, size), size)[first:last]


def direct_sound(response: np.ndarray) -> int:
    """The peak of the first strong arrival. Echoes that add up can be stronger than it."""
    levels = np.abs(response)
    onset = int(np.argmax(levels >= levels.max() / 2))
    return onset + int(levels[onset : onset + RATE // 1000].argmax())
