"""Products with a matrix that is mostly zero."""

import numpy as np

from serbench_plugins.features.kernels import kernel


class BandedMatrix:
    """A matrix whose columns are zero outside a band of rows. `rows @ it` skips most of those zeros."""

    __array_ufunc__ = None  # so that NumPy leaves the product to `__rmatmul__`

    def __init__(self, matrix: np.ndarray, block_columns: int) -> None:
        self._width = matrix.shape[1]
        self._blocks = []
        for first in range(0, self._width, block_columns):
            columns = slice(first, first + block_columns)
            used = np.flatnonzero(matrix[:, columns].any(axis=1))
            band = slice(used[0], used[-1] + 1)
            self._blocks.append((band, columns, np.ascontiguousarray(matrix[band, columns], np.float32)))

    def __rmatmul__(self, rows: np.ndarray) -> np.ndarray:
        product = np.empty((*rows.shape[:-1], self._width), np.float32)
        for band, columns, block in self._blocks:
            np.matmul(rows[..., band], block, out=product[..., columns])
        return product


@kernel(fastmath=True)
def band_sums(power: np.ndarray, bank: np.ndarray) -> np.ndarray:
    """From (bins, frames) to (bands, frames), by a (bins, bands) bank that has each bin in a band or two."""
    sums = np.zeros((bank.shape[1], power.shape[1]), np.float32)
    for row in range(len(bank)):
        for band in range(bank.shape[1]):
            weight = bank[row, band]
            if weight:
                for frame in range(power.shape[1]):
                    sums[band, frame] += weight * power[row, frame]
    return sums
