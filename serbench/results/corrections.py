"""Correcting p-values for the number of comparisons."""

from collections.abc import Sequence

import numpy as np


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Corrected for making all these comparisons. NaNs stay, and do not count."""
    return _stepped_down(p_values, np.arange(np.count_nonzero(~np.isnan(p_values)), 0, -1))


def against_leader(p_values: Sequence[float]) -> np.ndarray:
    """As `holm`, for the others' comparisons with a leader that was chosen by the same scores.

    Any pair among the entries that are still tied could have been the one compared, so each step counts them all.
    """
    tied = np.arange(np.count_nonzero(~np.isnan(p_values)), 0, -1) + 1
    return _stepped_down(p_values, tied * (tied - 1) // 2)


def _stepped_down(p_values: Sequence[float], factors: np.ndarray) -> np.ndarray:
    corrected = np.array(p_values, float)
    order = np.argsort(corrected)[: len(factors)]
    corrected[order] = np.minimum(np.maximum.accumulate(corrected[order] * factors), 1)
    return corrected
