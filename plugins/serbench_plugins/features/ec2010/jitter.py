"""Jitter and shimmer, from pitch cycles that are found in the waveform by correlation."""

import math

import numpy as np

from serbench_plugins.features.kernels import kernel
from serbench_plugins.features.peaks import vertex

SEARCH = 0.25  # how far a cycle may be from the frame's pitch period
COUNTED_ABOVE = 0.5


@kernel(error_model="numpy")
def jitter_and_shimmer(samples: np.ndarray, pitch: np.ndarray, rate: int, hop: int, window: int) -> np.ndarray:
    """(frames, 3): local jitter, DDP jitter and local shimmer, as fractions; 0 where `pitch` is.

    Within a voiced run, the search, the last period and the last difference carry over from frame to frame.
    """
    values, correlations = np.zeros((len(pitch), 3)), np.zeros(window)
    resume, last_period, last_difference = 0, 0.0, 0.0
    for frame in range(len(pitch)):
        if not pitch[frame]:
            continue
        frame_start = hop * (frame + 1)
        if frame and pitch[frame - 1]:
            for column in range(3):  # these stand if the frame has no cycle of its own
                values[frame, column] = values[frame - 1, column]
        else:
            resume, last_period, last_difference = frame_start, 0.0, 0.0
        nominal = rate / pitch[frame]
        shortest, longest = math.floor((1 - SEARCH) * nominal), math.ceil((1 + SEARCH) * nominal)
        position, end = (
            resume,
            min(max(frame_start + hop, resume + 2 * longest + 2), frame_start + window) - 2 * longest - 1,
        )
        cycles = differences = changes = 0
        periods = difference_sum = change_sum = amplitude_gap = amplitude_sum = 0.0
        while position < end:
            length, period, correlation = _cycle(samples[position:], shortest, longest, correlations)
            if correlation > COUNTED_ABOVE:
                first, second = _swing(samples[position:], length), _swing(samples[position + length :], length)
                cycles, periods = cycles + 1, periods + period
                amplitude_gap, amplitude_sum = amplitude_gap + abs(first - second), amplitude_sum + (first + second) / 2
                if last_period:
                    difference = abs(period - last_period)
                    differences, difference_sum = differences + 1, difference_sum + difference
                    if last_difference:
                        changes, change_sum = changes + 1, change_sum + abs(difference - last_difference)
                    last_difference = difference
                last_period = period
            position += length or round(nominal)
            if position < frame_start + hop - 1:
                resume = position
        if cycles:
            values[frame, 0] = min(difference_sum / max(differences, 1) / (periods / cycles), 1)
            values[frame, 1] = min(change_sum / max(changes, 1) / (periods / cycles), 1)
            values[frame, 2] = min(amplitude_gap / amplitude_sum, 1) if amplitude_sum else 0
    return values


@kernel(fastmath=True, error_model="numpy")
def _cycle(samples: np.ndarray, shortest: int, longest: int, correlations: np.ndarray) -> tuple[int, float, float]:
    """The length at which the opening samples best match the next as many, refined, and how well. 0 if none does."""
    for length in range(shortest, longest):
        later = samples[length:]
        sum_a = sum_b = sum_aa = sum_bb = sum_ab = 0.0
        for n in range(length):
            a, b = np.float64(samples[n]), np.float64(later[n])
            sum_a, sum_b, sum_aa, sum_bb, sum_ab = sum_a + a, sum_b + b, sum_aa + a * a, sum_bb + b * b, sum_ab + a * b
        spread = (sum_aa - sum_a**2 / length) * (sum_bb - sum_b**2 / length)
        correlations[length] = (sum_ab - sum_a * sum_b / length) / math.sqrt(spread) if spread > 0 else 0
    best = 0
    for length in range(shortest + 1, longest - 1):
        peak = correlations[length]
        if correlations[length - 1] < peak > correlations[length + 1] and (not best or peak > correlations[best]):
            best = length
    if not best:
        return 0, 0.0, 0.0
    shift, correlation = vertex(correlations[best - 1], correlations[best], correlations[best + 1])
    return best, best + shift, correlation


@kernel()
def _swing(samples: np.ndarray, length: int) -> float:
    """Peak to peak over one cycle, without its first and last sample."""
    low = high = samples[1]
    for n in range(2, length - 1):
        low, high = min(low, samples[n]), max(high, samples[n])
    return high - low
