"""Intervals and tests with the speaker as the unit.

A score is worked out again without each speaker in turn (the jackknife), and its spread is referred to Student's t with
one degree of freedom fewer than the effective number of speakers. Counts enter only as ratios, so predicting a clip
again adds no evidence. With balanced data this is the t-interval, and the paired t-test, of the speakers' own scores.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

FEWEST_SPEAKERS = 3
ALPHA = 0.05
NORMAL_REACH = 1.96


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, and what it becomes without each speaker. Estimates over the same speakers add and subtract.

    `freedom` is the degrees of freedom, and `clips` the effective number of distinct clips.
    """

    value: float
    without: np.ndarray
    freedom: float
    clips: float

    @classmethod
    def jackknifed(
        cls, sums: np.ndarray, score: Callable[[np.ndarray], np.ndarray], weights: np.ndarray, clips: float
    ) -> "Estimate":
        """`sums` and `weights` have a row per speaker. `score` gives a value for each row of pooled sums."""
        total = sums.sum(axis=0, keepdims=True)
        values = score(np.concatenate([total, total - sums]))
        return cls(float(values[0]), values[1:], effective_number(weights) - 1, clips)

    @classmethod
    def mean(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        """Over the same clips, as under several conditions."""
        value, without = np.mean([own.value for own in estimates]), np.mean([own.without for own in estimates], axis=0)
        return replace(estimates[0], value=float(value), without=without)

    def __sub__(self, other: "Estimate") -> "Estimate":
        freedom, clips = min(self.freedom, other.freedom), min(self.clips, other.clips)
        return Estimate(self.value - other.value, self.without - other.without, freedom, clips)

    @property
    def variance(self) -> float:
        """The jackknife's. NaN with fewer than three speakers."""
        speakers = len(self.without)
        return float((speakers - 1) * self.without.var()) if speakers >= FEWEST_SPEAKERS else math.nan

    @property
    def standard_error(self) -> float:
        """Speakers may agree by chance. The interval is never narrower than if each clip were a speaker of its own."""
        share = (min(abs(self.value), 1) * self.clips + 2) / (self.clips + 4)  # Agresti and Coull's
        least_reach = NORMAL_REACH * math.sqrt(share * (1 - share) / self.clips)
        return float(np.maximum(math.sqrt(self.variance), least_reach / self._critical(ALPHA)))

    def interval(self, lowest: float = 0, highest: float = 1, alpha: float = ALPHA) -> tuple[float, float]:
        """95% by default."""
        reach = self._critical(alpha) * self.standard_error
        low, high = np.clip([self.value - reach, self.value + reach], lowest, highest).tolist()
        return low, high

    @property
    def p_above_zero(self) -> float:
        """One-tailed: small if the true value is above 0."""
        from scipy.special import stdtr

        return float(stdtr(self._usable_freedom, -self.value / self.standard_error))

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of 0."""
        return 2 * replace(self, value=abs(self.value)).p_above_zero

    @property
    def _usable_freedom(self) -> float:
        return max(self.freedom, 1)

    def _critical(self, alpha: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self._usable_freedom, 1 - alpha / 2))


def effective_number(weights: np.ndarray) -> float:
    """Kish's: the count itself if the weights are equal, and near 1 if one outweighs the rest."""
    return float(weights.sum() ** 2 / np.square(weights, dtype=float).sum())


def gap_between(first: Estimate, first_speakers: np.ndarray, second: Estimate, second_speakers: np.ndarray) -> Estimate:
    """The first less the second, for two groups of clips, which may share all, some or none of their speakers."""
    speakers = np.union1d(first_speakers, second_speakers)
    without = np.zeros(len(speakers))
    for sign, group, own in ((1, first, first_speakers), (-1, second, second_speakers)):
        # Scaled so that each group adds just its own variance, among however many speakers.
        scale = math.sqrt((1 - 1 / len(own)) / max(1 - 1 / len(speakers), 0.5))
        without[np.searchsorted(speakers, own)] += sign * scale * (group.without - group.without.mean())
    variances, freedoms = np.array([(group.variance, max(group.freedom, 1)) for group in (first, second)]).T
    freedom = freedoms.min()
    if len(speakers) == len(first_speakers) + len(second_speakers) and variances.sum() > 0:
        freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite's
    if np.isnan(variances).any():
        without = without[:0]
    return Estimate(first.value - second.value, without, freedom, 1 / (1 / first.clips + 1 / second.clips))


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
