"""Line spectral frequencies of order 8, from frames resampled to 11 kHz."""

import numpy as np
from scipy import fft

from serbench_plugins.features.kernels import kernel

ORDER = 8
HALF = ORDER // 2
KEPT_BINS, PERIOD, LENGTH = 137, 352, 275  # the DFT up to 4,250 Hz, and 32 ms and 25 ms at 11 kHz


def line_spectral_frequencies(spectra: np.ndarray) -> np.ndarray:
    """(frames, 8), ascending, in radians where π is 5,500 Hz."""
    kept = np.zeros((len(spectra), PERIOD // 2 + 1), np.complex64)
    kept[:, :KEPT_BINS] = spectra[:, :KEPT_BINS]
    kept[:, 0] *= 2  # the set's resampler weighs 0 Hz as it does any other bin
    return np.sort(np.arccos(_root_cosines(fft.irfft(kept, PERIOD)).clip(-1, 1)), axis=1)


@kernel(fastmath=True, error_model="numpy")
def _root_cosines(frames: np.ndarray) -> np.ndarray:
    cosines = np.empty((len(frames), ORDER))
    frame, lags, predictor, work = (
        np.zeros(LENGTH + ORDER),
        np.empty(ORDER + 1),
        np.empty(ORDER + 2),
        np.empty(HALF + 1),
    )
    for row in range(len(frames)):
        for n in range(LENGTH):
            frame[n] = frames[row, n]
        for lag in range(ORDER + 1):
            total, later = 0.0, frame[lag:]
            for n in range(LENGTH):
                total += frame[n] * later[n]
            lags[lag] = total
        _levinson(lags, predictor)
        for side in range(2):
            _as_quartic(predictor, 1.0 - 2 * side, work)
            for root in range(HALF):
                cosines[row, side * HALF + root] = _take_largest_root(work, HALF - root)
    return cosines


@kernel(error_model="numpy")
def _levinson(lags: np.ndarray, predictor: np.ndarray) -> None:
    """Fill in 1, a1, ..., a8, 0. A silent frame predicts nothing."""
    for k in range(ORDER + 2):
        predictor[k] = k == 0
    error = lags[0]
    for order in range(1, ORDER + 1):
        if error <= 1e-14 * lags[0]:
            break
        reflection = 0.0
        for k in range(order):
            reflection -= predictor[k] * lags[order - k] / error
        for k in range(order // 2 + 1):
            low, high = predictor[k], predictor[order - k]
            predictor[k], predictor[order - k] = low + reflection * high, high + reflection * low
        error *= 1 - reflection**2


@kernel()
def _as_quartic(predictor: np.ndarray, sign: float, quartic: np.ndarray) -> None:
    """A(z) ± z⁻⁹A(1/z), less its root at z = ∓1, as a polynomial in cos ω with the highest power first."""
    p1 = predictor[1] + sign * (predictor[8] - 1)
    p2 = predictor[2] + sign * (predictor[7] - p1)
    p3 = predictor[3] + sign * (predictor[6] - p2)
    p4 = predictor[4] + sign * (predictor[5] - p3)
    # cos 4ω + p1·cos 3ω + p2·cos 2ω + p3·cos ω + p4/2, by Chebyshev's polynomials
    quartic[0], quartic[1], quartic[2], quartic[3], quartic[4] = 8, 4 * p1, 2 * p2 - 8, p3 - 3 * p1, 1 - p2 + p4 / 2


@kernel(error_model="numpy")
def _take_largest_root(polynomial: np.ndarray, degree: int) -> float:
    """Find it and divide it out. All the roots are real and below 1, so Newton's method falls to it from there."""
    root = 1.0
    for _ in range(60):
        value, slope = polynomial[0], 0.0
        for k in range(1, degree + 1):
            value, slope = value * root + polynomial[k], slope * root + value
        if slope <= 0 or value <= 1e-10 * slope:
            break
        root -= value / slope
    for k in range(1, degree):
        polynomial[k] += root * polynomial[k - 1]
    return root
