"""The statistics of contours and of their derivatives, as librosa takes those."""

import numpy as np

from serbench_plugins.features.kernels import kernel

WIDTH = 9  # frames
_OFFSETS = np.arange(WIDTH) - WIDTH // 2
# The slope of a line, and the second derivative of a parabola, through that many frames.
SLOPE = np.linalg.pinv(np.vander(_OFFSETS, 2))[0].astype(np.float32)
CURVATURE = 2 * np.linalg.pinv(np.vander(_OFFSETS, 3))[0].astype(np.float32)


def contour_statistics(contours: np.ndarray) -> np.ndarray:
    """(2, 3 × contours): means, then deviations, of the contours, their slopes and their curvatures."""
    by_contour = np.ascontiguousarray(contours.T)
    kinds = by_contour, _fitted(by_contour, SLOPE), _fitted(by_contour, CURVATURE)
    return mean_and_deviation(np.concatenate(kinds))


@kernel(fastmath=True)
def _fitted(contours: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each frame takes the fit through its nearest `WIDTH`. A shorter contour has its last frame repeated."""
    length, reach = contours.shape[1], WIDTH // 2
    fitted, fits = np.empty_like(contours), np.empty(max(length - WIDTH + 1, 1), np.float32)
    for row in range(len(contours)):
        fits[:] = 0
        for tap in range(WIDTH):
            later = contours[row, min(tap, length - 1) :]
            for first in range(len(fits)):
                fits[first] += weights[tap] * later[first]
        for frame in range(length):
            fitted[row, frame] = fits[min(max(frame - reach, 0), len(fits) - 1)]
    return fitted


@kernel(fastmath=True)
def mean_and_deviation(contours: np.ndarray) -> np.ndarray:
    """(2, contours), of each row."""
    statistics = np.empty((2, len(contours)))
    for row in range(len(contours)):
        contour, total, squares = contours[row], 0.0, 0.0
        for frame in range(len(contour)):
            total += contour[frame]
        mean = total / len(contour)
        for frame in range(len(contour)):
            squares += (contour[frame] - mean) ** 2
        statistics[0, row], statistics[1, row] = mean, np.sqrt(squares / len(contour))
    return statistics
