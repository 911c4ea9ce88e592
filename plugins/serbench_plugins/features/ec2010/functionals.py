"""The 21 statistics of a contour, in the order of `names.FUNCTIONALS`."""

import math

import numpy as np

from serbench_plugins.features.kernels import kernel

COUNT = 21


def functionals(contours: np.ndarray, skip_zeros: bool) -> np.ndarray:
    """(contours, 21) from (contours, frames). With `skip_zeros`, the gaps are closed; if nothing is left, all are 0."""
    lengths = np.full(len(contours), contours.shape[1])
    if skip_zeros:
        lengths = np.count_nonzero(contours, axis=1)
        contours = np.take_along_axis(contours, np.argsort(contours == 0, axis=1, kind="stable"), axis=1)
        contours[contours == 0] = np.inf  # which sorts last
    return _functionals(np.ascontiguousarray(contours), np.sort(np.ascontiguousarray(contours), axis=1), lengths)


@kernel(fastmath={"reassoc", "contract"}, error_model="numpy")
def _functionals(contours: np.ndarray, ascending: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    table = np.zeros((len(contours), COUNT))
    for row in range(len(contours)):
        count = lengths[row]
        if not count:
            continue
        values, ordered = contours[row, :count], ascending[row, :count]
        low, high, middle = np.float64(ordered[0]), np.float64(ordered[-1]), (count - 1) / 2
        highest_at = lowest_at = 0
        while values[highest_at] != high and highest_at < count - 1:
            highest_at += 1
        while values[lowest_at] != low and lowest_at < count - 1:
            lowest_at += 1

        rise = trend = 0.0
        for frame in range(count):
            rise, trend = rise + (values[frame] - low), trend + (values[frame] - low) * (frame - middle)
        mean, slope = low + rise / count, trend / (count * (count**2 - 1) / 12) if count > 1 else 0.0

        second = third = fourth = absolute = squared = above_75 = above_90 = 0.0
        for frame in range(count):
            offset = values[frame] - mean
            residual = offset - slope * (frame - middle)
            second, third, fourth = second + offset**2, third + offset**3, fourth + offset**4
            absolute, squared = absolute + abs(residual), squared + residual**2
            above_75 += values[frame] > low + 0.75 * (high - low)
            above_90 += values[frame] > low + 0.90 * (high - low)
        variance = second / count
        skewness, kurtosis = (third / count / variance**1.5, fourth / count / variance**2) if variance else (0.0, 0.0)

        q1, q2, q3 = _percentile(ordered, 0.25), _percentile(ordered, 0.5), _percentile(ordered, 0.75)
        p1, p99 = _percentile(ordered, 0.01), _percentile(ordered, 0.99)
        statistics = (
            float(highest_at), float(lowest_at), mean, slope, mean - slope * middle, absolute / count, squared / count,
            math.sqrt(variance), skewness, kurtosis, q1, q2, q3, q2 - q1, q3 - q2, q3 - q1, p1, p99, p99 - p1,
            above_75 / count, above_90 / count,
        )  # fmt: skip
        for column in range(COUNT):
            table[row, column] = statistics[column]
    return table


@kernel()
def _percentile(ordered: np.ndarray, share: float) -> float:
    position = share * (len(ordered) - 1)
    below = int(position)
    return ordered[below] + (position - below) * (ordered[min(below + 1, len(ordered) - 1)] - ordered[below])
