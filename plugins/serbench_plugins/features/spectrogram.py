"""The power spectra of a clip's frames, by an FFT that works on many frames side by side.

SciPy's runs four frames at a time, whatever the processor, and needs them windowed before and squared after. For a
clip's short frames, that takes several times as long. Here each innermost loop runs across the frames of a *block*, so
the compiler can use the processor's widest vectors. A block is (points, real and imaginary part, frames).

A real frame is transformed as half as many complex points, in passes of Pease's constant geometry.
"""

from functools import cache

import numpy as np

from serbench_plugins.features.kernels import kernel

BLOCK_FRAMES = 32
HALF = np.float32(0.5)
SINE_OF_THIRD = np.float32(np.sqrt(3) / 2)


def power_spectrogram(samples: np.ndarray, window: np.ndarray, hop: int, size: int, emphasis: float = 0) -> np.ndarray:
    """(frames, bins), of the frames that `spectra.frames` gives, each pre-emphasised on its own and then windowed.

    The hop and the window's length are even, and `size` is a product of twos and threes.
    """
    count = max(len(samples) - len(window), 0) // hop + 1
    by_hop = _by_hop(samples, hop, count + BLOCK_FRAMES + len(window) // hop)
    power = np.empty((size // 2 + 1, count), np.float32)
    _transform(by_hop, window, np.float32(emphasis), *_plan(size), power)
    return power.T


@cache
def _plan(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pass's radix; the `size` roots of unity; and the point at which each frequency ends up."""
    radices, left = [], size // 2
    for radix in (4, 3, 2):
        while left % radix == 0:
            radices.append(radix)
            left //= radix
    roots = np.exp(-2j * np.pi * np.arange(size) / size).astype(np.complex64)
    return np.array(radices), roots, np.arange(size // 2).reshape(radices).T.flatten()


@kernel()
def _by_hop(samples: np.ndarray, hop: int, hops: int) -> np.ndarray:
    """(hop, hops), so that the same sample of successive frames lies along a row."""
    by_hop = np.zeros((hop, hops), np.float32)
    for column in range(hops):
        stretch = samples[column * hop : (column + 1) * hop]
        for row in range(len(stretch)):
            by_hop[row, column] = stretch[row]
    return by_hop


@kernel(fastmath=True)
def _transform(
    by_hop: np.ndarray,
    window: np.ndarray,
    emphasis: np.float32,
    radices: np.ndarray,
    roots: np.ndarray,
    places: np.ndarray,
    power: np.ndarray,
) -> None:
    block = np.empty(len(places) * 2 * BLOCK_FRAMES, np.float32)
    spare = np.empty_like(block)
    for first in range(0, power.shape[1], BLOCK_FRAMES):
        _load(by_hop, first, window, emphasis, block)
        done = 1
        for radix in radices:
            if radix == 4:
                _radix_4(block, spare, roots, done)
            elif radix == 3:
                _radix_3(block, spare, roots, done)
            else:
                _radix_2(block, spare, roots, done)
            block, spare, done = spare, block, done * radix
        _real_power(block, roots, places, power, first)


@kernel(fastmath=True)
def _load(by_hop: np.ndarray, first: int, window: np.ndarray, emphasis: np.float32, block: np.ndarray) -> None:
    """Even samples become real parts, and odd ones imaginary parts."""
    row, column, before = 0, first, np.uint64(first)
    samples = by_hop.reshape(-1)
    for sample in range(0, len(window), 2):
        even = np.uint64(row * by_hop.shape[1] + column)
        odd, even_weight, odd_weight = even + np.uint64(by_hop.shape[1]), window[sample], window[sample + 1]
        for frame in range(BLOCK_FRAMES):
            step = np.uint64(frame)
            real = even_weight * (samples[even + step] - emphasis * samples[before + step])
            imaginary = odd_weight * (samples[odd + step] - emphasis * samples[even + step])
            _put(block, sample // 2, 0, frame, complex(real, imaginary))
        before = odd
        row, column = (row + 2, column) if row + 2 < len(by_hop) else (0, column + 1)
    padding = block[len(window) * BLOCK_FRAMES :]
    for place in range(len(padding)):
        padding[place] = 0


@kernel(fastmath=True)
def _radix_4(block: np.ndarray, result: np.ndarray, roots: np.ndarray, done: int) -> None:
    """`done` is the product of the earlier passes' radices."""
    part = len(roots) // 8
    for point in range(part):
        turn = 2 * (point - point % done)
        w1, w2, w3 = roots[turn], roots[2 * turn], roots[3 * turn]
        for frame in range(BLOCK_FRAMES):
            a, b = _get(block, point, frame), _get(block, point + part, frame)
            c, d = _get(block, point + 2 * part, frame), _get(block, point + 3 * part, frame)
            turned = _times_minus_i(b - d)
            _put(result, 4 * point, 0, frame, (a + c) + (b + d))
            _put(result, 4 * point, 1, frame, ((a - c) + turned) * w1)
            _put(result, 4 * point, 2, frame, ((a + c) - (b + d)) * w2)
            _put(result, 4 * point, 3, frame, ((a - c) - turned) * w3)


@kernel(fastmath=True)
def _radix_3(block: np.ndarray, result: np.ndarray, roots: np.ndarray, done: int) -> None:
    part = len(roots) // 6
    for point in range(part):
        turn = 2 * (point - point % done)
        w1, w2 = roots[turn], roots[2 * turn]
        for frame in range(BLOCK_FRAMES):
            a, b, c = _get(block, point, frame), _get(block, point + part, frame), _get(block, point + 2 * part, frame)
            middle, turned = a - (b + c) * HALF, _times_minus_i(b - c) * SINE_OF_THIRD
            _put(result, 3 * point, 0, frame, a + (b + c))
            _put(result, 3 * point, 1, frame, (middle + turned) * w1)
            _put(result, 3 * point, 2, frame, (middle - turned) * w2)


@kernel(fastmath=True)
def _radix_2(block: np.ndarray, result: np.ndarray, roots: np.ndarray, done: int) -> None:
    part = len(roots) // 4
    for point in range(part):
        w1 = roots[2 * (point - point % done)]
        for frame in range(BLOCK_FRAMES):
            a, b = _get(block, point, frame), _get(block, point + part, frame)
            _put(result, 2 * point, 0, frame, a + b)
            _put(result, 2 * point, 1, frame, (a - b) * w1)


@kernel(fastmath=True)
def _real_power(block: np.ndarray, roots: np.ndarray, places: np.ndarray, power: np.ndarray, first: int) -> None:
    """A frequency and its mirror image tell the even samples' spectrum from the odd ones'."""
    points, frames = len(places), min(BLOCK_FRAMES, power.shape[1] - first)
    for low in range(points // 2 + 1):
        own, mirror, root = places[low], places[-low], roots[low]
        of_low, of_high = power[low, first:], power[points - low, first:]
        for frame in range(frames):
            a, b = _get(block, own, frame), _get(block, mirror, frame).conjugate()
            even, odd = (a + b) * HALF, _times_minus_i(a - b) * HALF * root
            of_low[frame], of_high[frame] = _squared(even + odd), _squared(even - odd)


@kernel(fastmath=True)
def _get(block: np.ndarray, point: int, frame: int) -> complex:
    place = np.uint64(2 * BLOCK_FRAMES * point + frame)  # unsigned, or numba would check each for a negative index
    return complex(block[place], block[place + np.uint64(BLOCK_FRAMES)])


@kernel(fastmath=True)
def _put(block: np.ndarray, point: int, further: int, frame: int, value: complex) -> None:
    place = np.uint64(2 * BLOCK_FRAMES * (point + further) + frame)
    block[place], block[place + np.uint64(BLOCK_FRAMES)] = value.real, value.imag


@kernel(fastmath=True)
def _times_minus_i(value: complex) -> complex:
    return complex(value.imag, -value.real)


@kernel(fastmath=True)
def _squared(value: complex) -> float:
    return value.real * value.real + value.imag * value.imag
