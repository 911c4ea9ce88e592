"""Pitch by subharmonic summation, from 60 ms frames. Arrays over frequency have time along their second axis."""

from functools import cache

import numpy as np

from serbench import RATE
from serbench_plugins.features.kernels import kernel
from serbench_plugins.features.peaks import vertex
from serbench_plugins.features.spectra import HOP
from serbench_plugins.features.spectrogram import power_spectrogram

WINDOW = 960
FFT_SIZE = 1024
POINTS = 513
OCTAVES = np.linspace(np.log2(25), np.log2(8000), POINTS)
HARMONICS = np.arange(1, 16)
SHIFTS = np.floor(POINTS / np.log2(8000 / 25) * np.log2(HARMONICS)).astype(np.int64)
WEIGHTS = (0.85 ** (HARMONICS - 1) / len(HARMONICS)).astype(np.float32)
GAUSSIAN = np.exp(-0.5 * (np.linspace(-1, 1, WINDOW) / 0.25) ** 2).astype(np.float32)
LOWEST_HZ, HIGHEST_HZ = 52, 620
CANDIDATES = 3
VOICED_ABOVE = 0.75
BLOCK_FRAMES = 1000


def pitch_contours(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """F0 in Hz (0 where unvoiced), its envelope and the voicing, for every frame but the last."""
    starts = range(0, max(len(samples) - WINDOW, 0) + 1, BLOCK_FRAMES * HOP)
    blocks = (harmonic_sums(samples[start : start + (BLOCK_FRAMES - 1) * HOP + WINDOW]) for start in starts)
    hz, voicing = np.hstack([_best_candidates(sums) for sums in blocks])
    voicing[0] = 0
    pitch, envelope = _smooth(np.where(voicing > VOICED_ABOVE, hz, 0))
    return pitch, envelope, voicing[:-1]


def harmonic_sums(samples: np.ndarray) -> np.ndarray:
    magnitudes = np.sqrt(power_spectrogram(samples, GAUSSIAN, HOP, FFT_SIZE).T)
    return _sum_harmonics(magnitudes, *_spline())


@cache
def _spline() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The natural cubic spline from the DFT's bins to OCTAVES: each (point, bin, weight) that is not negligible.

    SciPy's gives the same weights, but importing it costs each worker a tenth of the time that EMO-DB takes.
    """
    knots = np.log2(np.arange(1, FFT_SIZE // 2 + 1) * RATE / FFT_SIZE)
    knots = np.append(2 * knots[0] - knots[1], knots)
    gap, unit = np.diff(knots), np.eye(len(knots))
    # The second derivative at each knot, as weights on the bins: a tridiagonal system, swept down and then up.
    bends = np.pad(6 * np.diff(np.diff(unit, axis=0) / gap[:, None], axis=0), [(1, 1), (0, 0)])
    upper = np.zeros(len(knots))
    for k in range(1, len(knots) - 1):
        pivot = 2 * (gap[k - 1] + gap[k]) - gap[k - 1] * upper[k - 1]
        upper[k], bends[k] = gap[k] / pivot, (bends[k] - gap[k - 1] * bends[k - 1]) / pivot
    for k in range(len(knots) - 2, 0, -1):
        bends[k] -= upper[k] * bends[k + 1]
    left = np.searchsorted(knots, OCTAVES).clip(1, len(gap)) - 1
    after = ((OCTAVES - knots[left]) / gap[left])[:, None]
    from_left, from_right = (
        share * unit[knot] + (share**3 - share) * gap[left, None] ** 2 / 6 * bends[knot]
        for share, knot in ((1 - after, left), (after, left + 1))
    )
    weights = from_left + from_right
    point, source = np.nonzero(np.abs(weights) > 1e-8)
    return point.copy(), source.copy(), weights[point, source].astype(np.float32)


@kernel(fastmath=True)
def _sum_harmonics(magnitudes: np.ndarray, point: np.ndarray, source: np.ndarray, weight: np.ndarray) -> np.ndarray:
    curve = np.zeros((POINTS, magnitudes.shape[1]), np.float32)
    sums = np.zeros((POINTS, magnitudes.shape[1]), np.float32)
    for tap in range(len(point)):
        _add(curve[point[tap]], weight[tap], magnitudes[source[tap]])
    for j in range(POINTS):
        for harmonic in range(len(SHIFTS)):
            if j + SHIFTS[harmonic] < POINTS:
                _add(sums[j], WEIGHTS[harmonic], curve[j + SHIFTS[harmonic]])
        for frame in range(sums.shape[1]):
            sums[j, frame] = max(sums[j, frame], np.float32(0))
    return sums


@kernel(inline="always", fastmath=True)
def _add(total: np.ndarray, weight: float, values: np.ndarray) -> None:
    for frame in range(len(total)):
        total[frame] += weight * values[frame]


@kernel(error_model="numpy")
def _best_candidates(sums: np.ndarray) -> np.ndarray:
    """(2, frames): pitch and voicing. The candidates are the last three peaks that stand above all lower in pitch."""
    count = sums.shape[1]
    records, highest, totals = np.zeros((CANDIDATES, count), np.int64), np.zeros(count, np.float32), np.zeros(count)
    for j in range(POINTS):
        for frame in range(count):
            totals[frame] += sums[j, frame]
    for j in range(1, POINTS - 1):
        for frame in range(count):
            peak = sums[j, frame]
            if (peak > highest[frame]) & (peak > sums[j - 1, frame]) & (peak > sums[j + 1, frame]):
                records[2, frame], records[1, frame], records[0, frame] = records[1, frame], records[0, frame], j
                highest[frame] = peak
    best = np.zeros((2, count))
    for frame in range(count):
        best_score = 0.0
        for rank in range(CANDIDATES):
            place = records[rank, frame]
            if place:
                shift, score = vertex(sums[place - 1, frame], sums[place, frame], sums[place + 1, frame])
                hz = 2 ** (OCTAVES[place] + shift * (OCTAVES[1] - OCTAVES[0]))
                if LOWEST_HZ <= hz <= HIGHEST_HZ and score > best_score:
                    best_score, best[0, frame], best[1, frame] = score, hz, max(1 - totals[frame] / POINTS / score, 0)
    return best


@kernel()
def _smooth(raw: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Drop a lone voiced frame and replace a one-frame spike. The envelope holds its value through unvoiced frames."""
    pitch, envelope = np.zeros(len(raw) - 1), np.zeros(len(raw) - 1)
    for frame in range(1, len(pitch)):
        before, now, after = raw[frame - 1], raw[frame], raw[frame + 1]
        if before and now and after:
            steps = before / now, now / after
            if min(steps) < 0.8 and max(steps) > 1.2:
                now = after
        if not before and not after:
            now = 0.0
        pitch[frame] = now
        held = envelope[frame - 1]
        if held and now:
            envelope[frame] = 0.75 * held + 0.25 * now
        else:
            envelope[frame] = held or now
    return pitch, envelope
