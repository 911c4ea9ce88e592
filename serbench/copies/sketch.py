"""A small sketch of a clip, from which its likely copies are found without decoding it again.

It holds the clip's loudness contour, and a print of the spectrum around each of its loudest syllables. Only the
telephone band counts, since every codec keeps that. A print stays the same when the rest of the clip is trimmed away.
"""

import base64
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from serbench.audio import RATE

NARROW_RATE = 8000
BAND_HZ = (300, 3000)
WINDOW, HOP = 256, 80  # 32 ms, every 10 ms
BANDS = 12
SMOOTHING = np.hanning(11)[1:-1].astype(np.float32)
MOST_SYLLABLES = 4
SYLLABLE_FRAMES = 21  # a syllable's peak is the loudest of this many frames
CONTEXT = np.arange(-17, 19, 5)  # the frames of a print, counted from the peak
PRINT_SIZE = BANDS * len(CONTEXT)
FLOOR = 0.1  # of the peak's mean band: what lies below is the codec's noise
PRINT_SCALE = 32  # steps per unit of natural logarithm


class Sketch(NamedTuple):
    """`peaks` are frames, each with a row of int8 `prints`. `loudness` is uint8, with a value per frame."""

    peaks: np.ndarray
    prints: np.ndarray
    loudness: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray) -> "Sketch":
        bands = _band_magnitudes(narrow_band(samples))
        loudness = bands.sum(axis=1) + np.float32(1e-20)
        peaks = _loudest_peaks(loudness)
        around = bands.take(peaks[:, None] + CONTEXT, axis=0, mode="clip").reshape(len(peaks), PRINT_SIZE)
        logs = np.log(around * BANDS / loudness[peaks, None] + FLOOR)
        prints = PRINT_SCALE * (logs - logs.mean(axis=1, keepdims=True))
        contour = 255 * np.sqrt(loudness / loudness.max())
        return cls(peaks.astype(np.uint16), prints.round().clip(-127, 127).astype(np.int8), contour.astype(np.uint8))

    def as_text(self) -> str:
        content = bytes([len(self.peaks)]) + b"".join(array.tobytes() for array in self)
        return base64.b64encode(content).decode()

    @classmethod
    def from_text(cls, text: str) -> "Sketch":
        content = base64.b64decode(text)
        peaks = np.frombuffer(content, np.uint16, content[0], offset=1)
        prints = np.frombuffer(content, np.int8, len(peaks) * PRINT_SIZE, offset=1 + peaks.nbytes)
        loudness = np.frombuffer(content, np.uint8, offset=1 + peaks.nbytes + prints.nbytes)
        return cls(peaks, prints.reshape(-1, PRINT_SIZE), loudness)


def narrow_band(samples: np.ndarray) -> np.ndarray:
    """At 8 kHz with a peak near 1, and at least one window long."""
    import soxr

    narrow = soxr.resample(samples / np.abs(samples).max(), RATE, NARROW_RATE, "LQ")
    return narrow if len(narrow) >= WINDOW else np.pad(narrow, (0, WINDOW - len(narrow)))


def short_spectra(narrow: np.ndarray, hop: int) -> np.ndarray:
    """(frames, bins) DFTs of Hann windows."""
    from scipy import fft

    return fft.rfft(sliding_window_view(narrow, WINDOW)[::hop] * _hann())


def _band_magnitudes(narrow: np.ndarray) -> np.ndarray:
    """(frames, bands), smoothed over time."""
    bands = np.sqrt(np.square(np.abs(short_spectra(narrow, HOP))) @ _filter_bank())
    reach = len(SMOOTHING) // 2
    padded = bands.take(np.arange(-reach, len(bands) + reach), axis=0, mode="clip")
    return sliding_window_view(padded, len(SMOOTHING), axis=0) @ SMOOTHING


def _loudest_peaks(loudness: np.ndarray) -> np.ndarray:
    reach = SYLLABLE_FRAMES // 2
    padded = loudness.take(np.arange(-reach, len(loudness) + reach), mode="clip")
    is_peak = loudness >= sliding_window_view(padded, SYLLABLE_FRAMES).max(axis=1)
    peaks = np.flatnonzero(is_peak & (loudness >= loudness.max() / 5))
    return peaks[np.argsort(-loudness[peaks], kind="stable")[:MOST_SYLLABLES]]


@cache
def _hann() -> np.ndarray:
    return np.hanning(WINDOW).astype(np.float32)


@cache
def _filter_bank() -> np.ndarray:
    """(bins, bands) triangles that widen with frequency."""
    low, high = BAND_HZ
    corners = np.geomspace(2 * low, high + low, BANDS + 2) - low
    hz = np.fft.rfftfreq(WINDOW, 1 / NARROW_RATE)
    return np.column_stack([np.interp(hz, corners[band : band + 3], [0, 1, 0]) for band in range(BANDS)]).astype("f4")
