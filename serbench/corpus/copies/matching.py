"""Deciding whether two clips are one recording, from their waveforms.

Once they are aligned, copies agree in phase at most frequencies. Two takes of a sentence do not, however alike they
sound, and two steady notes of one pitch agree only at their harmonics.
"""

from dataclasses import dataclass

import numpy as np

from serbench.audio.samples import AudioError
from serbench.audio.spans import Span
from serbench.corpus.copies.sketch import BAND_HZ, NARROW_RATE, WINDOW, narrow_band, short_spectra
from serbench.errors import RunError

LEAST_OVERLAP = 1 / 3  # of each clip, by its length or by its energy
LEAST_CORRELATION = 0.4
LEAST_PHASE_AGREEMENT = 0.2


def are_copies(first: np.ndarray, second: np.ndarray) -> bool:
    """For two clips' samples."""
    correlation, phase_agreement = likeness(first, second)
    return correlation >= LEAST_CORRELATION and phase_agreement >= LEAST_PHASE_AGREEMENT


def likeness(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Their correlation and their phase agreement where they overlap: 1 for exact copies, and about 0 for strangers."""
    wholes = [np.diff(narrow_band(samples), prepend=np.float32(0)) for samples in (first, second)]  # tilted flat
    parts = _overlap(wholes[0], wholes[1], _best_lag(*wholes))
    if len(parts[0]) < WINDOW or not all(map(_is_enough_of, parts, wholes)):
        return 0.0, 0.0
    ours, theirs = (short_spectra(part, WINDOW // 2)[:, _in_band(WINDOW)] for part in parts)
    cross = ours * theirs.conj()
    total, strength = cross.sum(), np.abs(cross)
    if not total:
        return 0.0, 0.0
    correlation = abs(total) / (np.linalg.norm(ours) * np.linalg.norm(theirs))
    # Turning by the total's phase allows for an inverted copy. Loud frames count more, as codecs keep them better.
    cosines = (cross * abs(total) / total).real / np.maximum(strength, 1e-30)
    by_frequency = np.average(cosines, axis=0, weights=strength.sum(axis=1) ** 0.25)
    return float(correlation), float(np.quantile(by_frequency, 0.4))


def _overlap(first: np.ndarray, second: np.ndarray, lag: int) -> tuple[np.ndarray, np.ndarray]:
    """The part of each that meets the other, when the second starts `lag` steps into the first."""
    first, second = first[max(lag, 0) :], second[max(-lag, 0) :]
    length = min(len(first), len(second))
    return first[:length], second[:length]


def _best_lag(first: np.ndarray, second: np.ndarray) -> int:
    """Half-whitened, the cross-correlation has one sharp peak, and not one at every pitch period."""
    from scipy import fft

    size = fft.next_fast_len(len(first) + len(second), real=True)
    cross = fft.rfft(first, size) * fft.rfft(second, size).conj() * _in_band(size)
    correlation = fft.irfft(cross / np.sqrt(np.abs(cross) + 1e-30), size)
    lag = int(np.abs(correlation).argmax())
    return lag if lag < len(first) else lag - size


def _is_enough_of(part: np.ndarray, whole: np.ndarray) -> bool:
    return bool(len(part) >= LEAST_OVERLAP * len(whole) or part @ part >= LEAST_OVERLAP * (whole @ whole))


def _in_band(size: int) -> np.ndarray:
    """A mask over the bins of a DFT of this size."""
    hz = np.fft.rfftfreq(size, 1 / NARROW_RATE)
    return (hz > BAND_HZ[0]) & (hz < BAND_HZ[1])


@dataclass(frozen=True)
class CompareJob:
    """Returns the keys of the pairs that are copies of one recording."""

    pairs: dict[tuple[int, int], tuple[Span, Span]]

    @property
    def weight(self) -> float:
        return len(self.pairs)

    def __call__(self) -> list[tuple[int, int]]:
        try:
            return [key for key, (first, second) in self.pairs.items() if are_copies(first.read(), second.read())]
        except AudioError as error:
            raise RunError(f"a recording changed during the run, and now {error}") from None
