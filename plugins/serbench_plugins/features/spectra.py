"""Frames, mel bands, cepstra and deltas, mostly as HTK has them. Arrays are float32, with time along the first axis."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from serbench import RATE

WINDOW = 400  # 25 ms
HOP = 160  # 10 ms
FFT_SIZE = 512
PRE_EMPHASIS = np.float32(0.97)
LIFTER = 22


def frames(samples: np.ndarray, size: int, hop: int) -> np.ndarray:
    """A view of the complete frames, the first at sample 0. A clip shorter than one frame is padded to one."""
    if len(samples) < size:
        samples = np.pad(samples, (0, size - len(samples)))
    step = samples.strides[0]
    return as_strided(samples, ((len(samples) - size) // hop + 1, size), (hop * step, step), writeable=False)


def windowed_spectra(framed: np.ndarray, window: np.ndarray, fft_size: int) -> np.ndarray:
    """The unscaled DFT of each frame, windowed and padded with zeros at the end."""
    return rfft(_windowed(framed, window, fft_size))


def _windowed(framed: np.ndarray, window: np.ndarray, fft_size: int) -> np.ndarray:
    padded = np.zeros((len(framed), fft_size), np.float32)
    np.einsum("ij,j->ij", framed, window, out=padded[:, : len(window)], casting="same_kind")  # faster than multiply
    return padded


def rfft(rows: np.ndarray) -> np.ndarray:
    from scipy import fft  # several times faster than NumPy's on many short float32 rows

    return fft.rfft(rows)


def short_spectra(samples: np.ndarray) -> np.ndarray:
    """(frames, 257) DFTs of 25 ms Hamming frames, each pre-emphasised on its own."""
    emphasised, window = np.zeros_like(samples), hamming(WINDOW)
    np.multiply(samples[:-1], -PRE_EMPHASIS, out=emphasised[1:])
    emphasised += samples
    padded = _windowed(frames(emphasised, WINDOW, HOP), window, FFT_SIZE)
    padded[:, 0] = (1 - PRE_EMPHASIS) * window[0] * samples[::HOP][: len(padded)]  # a first sample has none before it
    return rfft(padded)


@cache
def hamming(size: int) -> np.ndarray:
    return np.hamming(size).astype(np.float32)


@cache
def mel_bank(bands: int, low_hz: float = 0, high_hz: float = RATE / 2) -> np.ndarray:
    """(257, bands) triangles of height 1 that are linear in mel. The bins nearest the band's two ends are not used."""
    bins = np.arange(FFT_SIZE // 2 + 1)
    points = np.linspace(_mel(low_hz), _mel(high_hz), bands + 2)
    weights = 1 - np.abs(_mel(bins * RATE / FFT_SIZE)[:, None] - points[1:-1]) / (points[1] - points[0])
    inside = (bins > round(low_hz * FFT_SIZE / RATE)) & (bins < round(high_hz * FFT_SIZE / RATE))
    return (weights.clip(min=0) * inside[:, None]).astype(np.float32)


def _mel(hz: float | np.ndarray) -> np.ndarray:
    return 1127 * np.log1p(np.asarray(hz) / 700)


def slaney_bank(bands: int, fft_size: int) -> np.ndarray:
    """(bins, bands) triangles of equal area. Slaney's mel is linear up to 15 at 1 kHz, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hz = np.fft.rfftfreq(fft_size, 1 / RATE)[:, None]
    triangles = np.minimum((hz - low) / (centre - low), (high - hz) / (high - centre)).clip(min=0)
    return triangles * 2 / (high - low)


@cache
def cepstral_basis(bands: int, count: int) -> np.ndarray:
    """(bands, count): the DCT to c0, c1, ..., with liftering."""
    order = np.arange(count)
    cosines = np.cos(np.pi * order * (np.arange(bands)[:, None] + 0.5) / bands)
    return (np.sqrt(2 / bands) * cosines * (1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER))).astype(np.float32)


def deltas(contours: np.ndarray) -> np.ndarray:
    """HTK's: the slope of a line through five frames, with the first and last frame repeated."""
    padded = with_ends(contours, 2, 2)
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10  # exactly 0 where a contour is flat


def with_ends(contours: np.ndarray, before: int, after: int) -> np.ndarray:
    """With the first and last frame repeated."""
    return contours.take(np.arange(-before, len(contours) + after), axis=0, mode="clip")
