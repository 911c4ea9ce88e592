"""Intervals and tests with the speaker as the unit.

A score is worked out again without each speaker in turn (the jackknife), and its spread is referred to Student's t with
one degree of freedom fewer than the speakers. Counts enter only as ratios, so predicting a clip again adds no evidence.
With balanced data this is exactly the t-interval, and the paired t-test, of the speakers' own UARs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FEWEST_SPEAKERS = 3
ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, and what it becomes without each speaker. Estimates over the same speakers add and subtract."""

    value: float
    without: np.ndarray

    @classmethod
    def of_uar(cls, counts: np.ndarray) -> "Estimate":
        """From `counts[speaker, true emotion, predicted emotion]`."""
        right, true = np.einsum("sii->si", counts), counts.sum(axis=2)
        rights, trues = (np.vstack([each.sum(axis=0), each.sum(axis=0) - each]) for each in (right, true))
        uars = (rights / np.maximum(trues, 1)).sum(axis=1) / np.maximum((trues > 0).sum(axis=1), 1)
        return cls(float(uars[0]), uars[1:])

    @classmethod
    def mean(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        return cls(
            float(np.mean([own.value for own in estimates])), np.mean([own.without for own in estimates], axis=0)
        )

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.without - other.without)

    @property
    def standard_error(self) -> float:
        """NaN with fewer than three speakers."""
        speakers = len(self.without)
        return math.sqrt((speakers - 1) * self.without.var()) if speakers >= FEWEST_SPEAKERS else math.nan

    def interval(self, lowest: float = 0) -> tuple[float, float]:
        """95%, kept between `lowest` and 1."""
        from scipy.special import stdtrit

        reach = stdtrit(len(self.without) - 1, 1 - ALPHA / 2) * self.standard_error
        low, high = np.clip([self.value - reach, self.value + reach], lowest, 1).tolist()
        return low, high

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of 0."""
        from scipy.special import stdtr

        return float(2 * stdtr(len(self.without) - 1, -abs(ratio(self.value, self.standard_error))))


def ratio(difference: float, standard_error: float) -> float:
    """A test statistic, also where the speakers agree exactly."""
    if standard_error > 1e-12 or math.isnan(standard_error):
        return difference / standard_error
    return math.copysign(math.inf, difference) if abs(difference) > 1e-12 else 0.0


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
