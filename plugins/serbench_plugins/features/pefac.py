"""PEFAC, a pitch tracker for noisy speech (Gonzalez and Brookes, EUSIPCO 2011; IEEE/ACM TASLP 22(2), 2014).

The steps are theirs: a power spectrogram on a log-frequency grid, normalised to the long-term average speech spectrum,
a comb filter, three candidates a frame, and dynamic programming. Voicing is decided by a rule on the comb's response,
in place of their trained mixtures, and the range reaches 600 Hz for emotional speech.

For speed, the grid and the comb are folded into one matrix, and the normalising gain, which is smooth, is applied to
the DFT's own bins. The comb is tried at every other point of the grid, and its peaks are refined by a parabola.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from serbench import RATE
from serbench_plugins.features.banded import BandedMatrix
from serbench_plugins.features.kernels import kernel
from serbench_plugins.features.peaks import vertex
from serbench_plugins.features.spectrogram import power_spectrogram

HALF_RATE = RATE // 2  # nothing above 4 kHz is used
LOW_PASS = (np.sinc(np.arange(-7, 8) / 2) * np.hamming(15) / 2).astype(np.float32)
WINDOW = 724  # 90.5 ms, for a bandwidth of 20 Hz
HOP = 160  # 20 ms
FFT_SIZE = 768
BIN_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / HALF_RATE)
GRID_HZ = 10 * 400 ** (np.arange(1, 802) / 802)
SEARCHED_HZ = GRID_HZ[(GRID_HZ >= 60) & (GRID_HZ <= 600)][::2]

SMOOTHING_BINS = 21
WHOLE_UTTERANCE_S, LOCAL_AVERAGE_S = 7, 3
HARMONICS, GAMMA = 10, 1.8
CANDIDATES, CANDIDATE_GAP = 3, 5  # the gap is in searched pitches: 8%
VOICED_SHARE_OF_FRAME, VOICED_SHARE_OF_UTTERANCE = 0.20, 0.06
MISSING_COST, MEDIAN_WEIGHT, CHANGE_WEIGHT, USUAL_CHANGE, CHANGE_CAP = 98.9, 0.825, 0.01868, -0.4238, 0.006773

# Byrne et al., JASA 96(4), 1994, Table II: third-octave levels in dB, with a fall of 60 dB a decade below 63 Hz.
LTASS_DB = {
    6.3: -21.4, 63: 38.6, 80: 43.5, 100: 54.4, 125: 57.7, 160: 56.8, 200: 60.2, 250: 60.3, 315: 59.0, 400: 62.1,
    500: 62.1, 630: 60.5, 800: 56.8, 1000: 53.7, 1250: 53.0, 1600: 52.0, 2000: 48.7, 2500: 48.1, 3150: 46.8, 4000: 45.6,
}  # fmt: skip


class Track(NamedTuple):
    """By frame: a pitch (0 only if the comb has no peak), and whether it is voiced."""

    hz: np.ndarray
    voiced: np.ndarray

    @property
    def seconds(self) -> np.ndarray:
        """The time of each frame's centre."""
        return (np.arange(len(self.hz)) * HOP + WINDOW / 2) / HALF_RATE


class Matrices(NamedTuple):
    """From the DFT's bins: `smoothing` to the same bins, `comb` to the searched pitches, `total` to their sum."""

    window: np.ndarray
    speech: np.ndarray
    smoothing: BandedMatrix
    comb: BandedMatrix
    total: np.ndarray


def pefac(samples: np.ndarray) -> Track:
    responses, totals = comb_responses(samples)
    hz, heights = _candidates(responses, SEARCHED_HZ)
    best = heights[:, 0]
    voiced = (best > VOICED_SHARE_OF_FRAME * totals) & (best > VOICED_SHARE_OF_UTTERANCE * totals.sum() / len(totals))
    return Track(_cheapest_path(hz, heights, _median(hz[voiced, 0])), voiced)


def _median(values: np.ndarray) -> float:
    """0 if there are none. NumPy's own takes longer than the whole search for a path."""
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2 if len(values) else 0.0


def comb_responses(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The comb's (frames, searched pitches) response to the normalised spectrogram, and each frame's total power."""
    matrices = _matrices()
    power = power_spectrogram(_halve_rate(samples), matrices.window, HOP, FFT_SIZE)
    average = _time_average(power) @ matrices.smoothing
    gains = matrices.speech / np.maximum(average, 1e-12 * average.max() + 1e-30)
    normalised, totals = _amplified(power.T, np.ascontiguousarray(gains.T), matrices.total)
    return normalised.T @ matrices.comb, totals


@kernel(fastmath=True)
def _amplified(power: np.ndarray, gains: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(bins, frames) times the gains, of one frame or of each; and each frame's weighted sum of that."""
    amplified, totals = np.empty(power.shape, np.float32), np.zeros(power.shape[1], np.float32)
    for row in range(len(power)):
        if gains.shape[1] == 1:
            gain = gains[row, 0]
            for frame in range(len(totals)):
                amplified[row, frame] = power[row, frame] * gain
        else:
            for frame in range(len(totals)):
                amplified[row, frame] = power[row, frame] * gains[row, frame]
        weight = weights[row]
        for frame in range(len(totals)):
            totals[frame] += weight * amplified[row, frame]
    return amplified, totals


@kernel(fastmath=True)
def _halve_rate(samples: np.ndarray) -> np.ndarray:
    """Of a half-band filter's even taps only the middle one is not zero, so its odd taps alone need a convolution."""
    halved = np.empty((len(samples) + 1) // 2, np.float32)
    odd = np.zeros(len(halved) + 7, np.float32)  # with four zeros before them
    for place in range(len(samples) // 2):
        odd[place + 4] = samples[2 * place + 1]
    for place in range(len(halved)):
        total = LOW_PASS[7] * samples[2 * place]
        for tap in range(8):
            total += LOW_PASS[2 * tap] * odd[place + tap]
        halved[place] = total
    return halved


def _time_average(power: np.ndarray) -> np.ndarray:
    """One row for a short utterance, and one for each frame of a long one."""
    if len(power) * HOP < WHOLE_UTTERANCE_S * HALF_RATE:
        return np.full((1, len(power)), 1 / len(power), np.float32) @ power
    reach, frame = LOCAL_AVERAGE_S * HALF_RATE // HOP // 2, np.arange(len(power))
    first, last = (frame - reach).clip(min=0), (frame + reach + 1).clip(max=len(power))
    sums = np.vstack([np.zeros(power.shape[1]), power.cumsum(axis=0, dtype=np.float64)])
    return ((sums[last] - sums[first]) / (last - first)[:, None]).astype(np.float32)


@cache
def _matrices() -> Matrices:
    width, grid = np.gradient(GRID_HZ), np.arange(len(GRID_HZ))
    to_grid = _interpolation(BIN_HZ, GRID_HZ) * width
    to_bins = _interpolation(GRID_HZ, BIN_HZ)
    reach = np.minimum(SMOOTHING_BINS // 2, np.minimum(grid, grid[::-1]))
    smoothing = (np.abs(grid[:, None] - grid) <= reach) / (2 * reach + 1)
    speech = 10 ** ((np.interp(np.log(GRID_HZ), np.log(list(LTASS_DB)), list(LTASS_DB.values())) - 70) / 10) * width
    window = 0.54 - 0.46 * np.cos(2 * np.pi * (np.arange(WINDOW) + 0.5) / WINDOW)
    comb = comb_filter(GRID_HZ[:, None] / SEARCHED_HZ)
    return Matrices(
        window.astype(np.float32),
        (speech @ to_bins).astype(np.float32),
        BandedMatrix(to_grid @ smoothing @ to_bins, block_columns=100),
        BandedMatrix(to_grid @ comb, block_columns=32),
        to_grid.sum(axis=1).astype(np.float32),
    )


def comb_filter(harmonic: np.ndarray) -> np.ndarray:
    """By multiple of the pitch: 1 on each of ten harmonics, negative between, and 0 on average for white noise."""
    offset = 1 / np.sqrt(GAMMA**2 - 1)
    teeth = (1 / (GAMMA - np.cos(2 * np.pi * harmonic)) - offset) / (1 / (GAMMA - 1) - offset)
    return np.where((harmonic > 0.5) & (harmonic < HARMONICS + 0.5), teeth, 0)


def _interpolation(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The (known, wanted) matrix of linear interpolation."""
    position = np.interp(wanted, known, np.arange(len(known)))
    return (1 - np.abs(np.arange(len(known))[:, None] - position)).clip(min=0)


@kernel()
def _candidates(responses: np.ndarray, pitches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's highest peaks, highest first. A missing one is 0 Hz."""
    hz, heights = np.zeros((len(responses), CANDIDATES)), np.zeros((len(responses), CANDIDATES))
    peaks, log_step = np.empty(len(pitches), np.uint32), np.log(pitches[1] / pitches[0])
    for frame in range(len(responses)):
        response = responses[frame]
        count = _separate_peaks(response, peaks)
        for rank in range(min(CANDIDATES, count)):
            highest, height = rank, response[peaks[rank]]
            for other in range(rank + 1, count):
                highest = other if response[peaks[other]] > height else highest
                height = max(height, response[peaks[other]])
            peaks[rank], peaks[highest] = peaks[highest], peaks[rank]
            place = int(peaks[rank])
            shift, heights[frame, rank] = vertex(response[place - 1], response[place], response[place + 1])
            hz[frame, rank] = pitches[place] * np.exp(log_step * shift)
    return hz, heights


@kernel()
def _separate_peaks(response: np.ndarray, peaks: np.ndarray) -> int:
    """Put their places at the start of `peaks`, and return how many there are. Of two close ones, the higher stays."""
    found = 0
    for place in range(len(response) - 2):
        below, middle, above = response[place], response[place + 1], response[place + 2]
        peaks[np.uint32(found)] = place + 1  # kept only if it is a peak: a branch would often be guessed wrong
        found += (below < middle) & (middle >= above)
    count = min(found, 1)
    for place in peaks[1:found]:
        if place - peaks[count - 1] > CANDIDATE_GAP:
            peaks[count] = place
            count += 1
        elif response[place] > response[peaks[count - 1]]:
            peaks[count - 1] = place
    return count


@kernel()
def _cheapest_path(hz: np.ndarray, heights: np.ndarray, median: float) -> np.ndarray:
    """A candidate per frame, trading its height against its distance from the median pitch and from the last choice."""
    costs, before = np.zeros(hz.shape), np.zeros(hz.shape, np.int64)
    for frame in range(len(hz)):
        for choice in range(CANDIDATES):
            pitch, top = hz[frame, choice], heights[frame, 0]
            local_cost = MISSING_COST if not pitch else -heights[frame, choice] / top if top > 0 else float(choice)
            if frame and median:
                local_cost += MEDIAN_WEIGHT * abs(pitch - median) / median
            cheapest = np.inf if frame else 0.0
            for previous in range(CANDIDATES if frame else 0):
                last = hz[frame - 1, previous]
                change = 2 * (pitch - last) / (max(pitch + last, 1.0) * HOP / HALF_RATE)
                cost = costs[frame - 1, previous] + CHANGE_WEIGHT * min((change - USUAL_CHANGE) ** 2, CHANGE_CAP)
                if cost < cheapest:
                    cheapest, before[frame, choice] = cost, previous
            costs[frame, choice] = local_cost + cheapest
    path, choice = np.empty(len(hz)), int(costs[-1].argmin())
    for frame in range(len(hz) - 1, -1, -1):
        path[frame], choice = hz[frame, choice], before[frame, choice]
    return path
