"""A small sketch of a clip, from which its likely copies are found without decoding it again.

For each of the loudest syllables it holds a print of the spectrum, and the signs of a quarter second of the wave.
Only the telephone band counts, since every codec keeps that. Both stay the same when the rest is trimmed away.
"""

import base64
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from serbench.audio.samples import RATE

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
SIGNS = 1024  # at 4 kHz
PRINT_SCALE = 32  # steps per unit of natural logarithm


class Sketch(NamedTuple):
    """A row per syllable: int8 `prints`, and `signs` as packed bits."""

    prints: np.ndarray
    signs: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray) -> "Sketch":
        narrow = narrow_band(samples)
        bands = _band_magnitudes(narrow)
        loudness = bands.sum(axis=1) + np.float32(1e-20)
        peaks = _loudest_peaks(loudness)
        around = bands.take(peaks[:, None] + CONTEXT, axis=0, mode="clip").reshape(len(peaks), PRINT_SIZE)
        logs = np.log(around * BANDS / loudness[peaks, None] + FLOOR)
        prints = PRINT_SCALE * (logs - logs.mean(axis=1, keepdims=True))
        return cls(prints.round().clip(-127, 127).astype(np.int8), _signs(narrow, peaks * HOP + WINDOW // 2))

    def as_text(self) -> str:
        return base64.b64encode(np.hstack([self.prints.view(np.uint8), self.signs]).tobytes()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Sketch":
        rows = np.frombuffer(base64.b64decode(text), np.uint8).reshape(-1, PRINT_SIZE + SIGNS // 8)
        return cls(rows[:, :PRINT_SIZE].view(np.int8), rows[:, PRINT_SIZE:])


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
    return np.einsum("fbw,w->fb", sliding_window_view(padded, len(SMOOTHING), axis=0), SMOOTHING)


def _signs(narrow: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Of the band's lower half, around these samples."""
    from scipy import fft

    spectra = fft.rfft(narrow.take(centres[:, None] + np.arange(-SIGNS, SIGNS), mode="clip"))[:, : SIGNS // 2]
    spectra[:, : 2 * SIGNS * BAND_HZ[0] // NARROW_RATE] = 0
    spectra /= np.sqrt(np.abs(spectra)) + np.float32(1e-20)  # or the strongest harmonic would set every sign
    return np.packbits(fft.irfft(spectra, SIGNS) > 0, axis=1)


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
