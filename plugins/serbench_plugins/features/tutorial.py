"""librosa's usual features by their formulas, since importing it takes longer than a small corpus does."""

from functools import cache

import numpy as np

import serbench
from serbench import RATE
from serbench_plugins.features.spectra import frames, slaney_bank, windowed_spectra

FFT_SIZE, HOP = 2048, 512
BIN_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / RATE).astype(np.float32)
HANN = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)
OCTAVE_EDGES_HZ = (200, 400, 800, 1600, 3200, 6400)
EXTREME_SHARE = 0.02  # of an octave's bins, for its peak and for its valley
ROLL_OFF_SHARE = 0.85
SIZES = {"mfcc": 40, "chroma": 12, "mel": 128, "contrast": 7, "tonnetz": 6}
SINGLES = ("zero_crossing_rate", "rms", "centroid", "bandwidth", "rolloff")


class Librosa(serbench.FeatureSet):
    """The usual tutorial baseline: librosa's MFCCs, chroma, mel bands, contrast and the like, as 198 means."""

    citation = "McFee et al., librosa: audio and music signal analysis in Python, SciPy 2015"

    def extract(self, samples: np.ndarray) -> np.ndarray:
        """All from one spectrogram. Speech has no tuning to estimate, and the tonnetz takes this chroma."""
        samples = np.pad(samples, (0, max(FFT_SIZE - len(samples), 0)))
        framed = frames(np.pad(samples, FFT_SIZE // 2), FFT_SIZE, HOP)
        magnitudes = np.abs(windowed_spectra(framed, HANN, FFT_SIZE))
        mel, chroma = np.split(np.square(magnitudes) @ _filters(), [SIZES["mel"]], axis=1)
        contours = [
            _decibels(mel) @ _cosines(),
            _over(chroma, chroma.max(axis=1)),
            mel,
            _contrast(magnitudes),
            _over(chroma, chroma.sum(axis=1)) @ _tonal_circles(),
            _zero_crossing_rate(samples),
            np.sqrt(np.einsum("ij,ij->i", framed, framed) / FFT_SIZE),
            *_spectral_shape(magnitudes),
        ]
        return np.column_stack(contours).mean(axis=0)

    def column_names(self) -> list[str]:
        return [*(f"{name}[{number}]" for name, size in SIZES.items() for number in range(size)), *SINGLES]


def _over(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each frame over its size. A silent one stays as it is."""
    return values / np.where(sizes < np.finfo(np.float32).tiny, 1, sizes)[:, None]


def _decibels(power: np.ndarray) -> np.ndarray:
    """Over a range of 80 dB."""
    levels = 10 * np.log10(np.maximum(power, 1e-10))
    return np.maximum(levels, levels.max() - 80)


def _contrast(magnitudes: np.ndarray) -> np.ndarray:
    """By octave, its peak over its valley. As in librosa, an octave starts a bin early, and ends one early."""
    firsts = [0, *(np.searchsorted(BIN_HZ, OCTAVE_EDGES_HZ) - 1)]
    ends = [*np.searchsorted(BIN_HZ, OCTAVE_EDGES_HZ, side="right"), len(BIN_HZ)]
    peaks, valleys = [], []
    for first, end in zip(firsts, ends, strict=True):
        extreme = max(round(EXTREME_SHARE * (end - first)), 1)
        ordered = np.sort(magnitudes[:, first : end - (end < len(BIN_HZ))], axis=1)
        peaks.append(ordered[:, -extreme:].mean(axis=1))
        valleys.append(ordered[:, :extreme].mean(axis=1))
    return (_decibels(np.array(peaks)) - _decibels(np.array(valleys))).T


def _zero_crossing_rate(samples: np.ndarray) -> np.ndarray:
    is_negative = np.pad(samples < -1e-10, FFT_SIZE // 2, mode="edge")
    crosses = np.append(False, is_negative[1:] != is_negative[:-1])
    return np.count_nonzero(frames(crosses, FFT_SIZE, HOP)[:, 1:], axis=1) / FFT_SIZE


def _spectral_shape(magnitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centroid, the bandwidth and the roll-off, in Hz."""
    running = magnitudes.cumsum(axis=1)
    shares = _over(magnitudes, running[:, -1])
    centroid = shares @ BIN_HZ
    bandwidth = np.sqrt(np.einsum("ij,ij->i", shares, np.square(BIN_HZ - centroid[:, None])))
    return centroid, bandwidth, BIN_HZ[(running >= ROLL_OFF_SHARE * running[:, -1:]).argmax(axis=1)]


@cache
def _filters() -> np.ndarray:
    """(bins, mel bands and then pitch classes)."""
    return np.hstack([slaney_bank(SIZES["mel"], FFT_SIZE), _chroma_bank()], dtype=np.float32)


def _chroma_bank() -> np.ndarray:
    """Ellis's: from C upwards, a Gaussian about each pitch class in every octave, fading away from 880 Hz."""
    semitones = 12 * np.log2(np.arange(1, len(BIN_HZ) + 1) * RATE / FFT_SIZE / 27.5)  # above the lowest A
    semitones = np.append(semitones[0] - 18, semitones)  # 0 Hz counts as an octave and a half below the first bin
    semitones, widths = semitones[:-1, None], np.maximum(np.diff(semitones), 1)[:, None]
    distances = (semitones - (np.arange(12) + 3) + 6) % 12 - 6
    bumps = np.exp(-2 * (distances / widths) ** 2)
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True) * np.exp(-((semitones / 12 - 5) ** 2) / 8)


@cache
def _cosines() -> np.ndarray:
    """(mel bands, MFCCs): the orthonormal DCT."""
    cosines = np.cos(np.pi * np.outer(np.arange(SIZES["mel"]) + 0.5, np.arange(SIZES["mfcc"])) / SIZES["mel"])
    return (cosines / np.linalg.norm(cosines, axis=0)).astype(np.float32)


@cache
def _tonal_circles() -> np.ndarray:
    """(pitch classes, 6): their places on the circles of fifths, minor thirds and major thirds (Harte et al., 2006)."""
    angles = np.pi * np.outer(np.arange(12), [7 / 6, 3 / 2, 2 / 3])
    return (np.stack([np.sin(angles), np.cos(angles)], axis=2) * np.array([[1], [1], [0.5]])).reshape(12, 6)
