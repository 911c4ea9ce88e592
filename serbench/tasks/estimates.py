"""Intervals and tests with the speaker as the unit.

A score is worked out again without each speaker in turn (the jackknife), and its spread is referred to Student's t with
one degree of freedom fewer than the effective number of speakers. Counts enter only as ratios, so predicting a clip
again adds no evidence. With balanced data this is the t-interval, and the paired t-test, of the speakers' own scores.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

FEWEST_SPEAKERS = 3
ALPHA = 0.05
NORMAL_REACH = 1.96
ROUNDING = 1e-6  # scores that differ by less do so by rounding


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, and what it becomes without each speaker. Estimates over the same speakers add and subtract.

    `freedom` is the degrees of freedom. For a share of clips, `clips` is their effective number; for a continuous score
    it is infinite. No true value lies outside `bounds`.
    """

    value: float
    without: np.ndarray
    freedom: float
    clips: float = math.inf
    bounds: tuple[float, float] = (0, 1)

    @classmethod
    def jackknifed(
        cls,
        sums: np.ndarray,
        score: Callable[[np.ndarray], np.ndarray],
        weights: np.ndarray,
        clips: float = math.inf,
        bounds: tuple[float, float] = (0, 1),
    ) -> "Estimate":
        """`sums` and `weights` have a row per speaker. `score` gives a value for each row of pooled sums."""
        total = sums.sum(axis=0, keepdims=True)
        values = score(np.concatenate([total, total - sums]))
        return cls(float(values[0]), values[1:], effective_number(weights) - 1, clips, bounds)

    @classmethod
    def mean(cls, estimates: Sequence["Estimate"], weights: Sequence[float] | None = None) -> "Estimate":
        """Over the same clips, as under several conditions."""
        if len(estimates) == 1:
            return estimates[0]
        value = np.average([estimate.value for estimate in estimates], weights=weights)
        without = np.average([estimate.without for estimate in estimates], axis=0, weights=weights)
        return replace(estimates[0], value=float(value), without=without)

    def among(self, positions: np.ndarray, speakers: int) -> "Estimate":
        """With its speakers at these positions among more. Leaving out any of the others changes nothing."""
        without = np.full(speakers, self.value)
        without[positions] = self.without
        return replace(self, without=without)

    def __sub__(self, other: "Estimate") -> "Estimate":
        freedom = min(self.freedom, other.freedom)
        clips = min(self.clips, other.clips)
        return Estimate(self.value - other.value, self.without - other.without, freedom, clips, self.gap_bounds)

    @property
    def gap_bounds(self) -> tuple[float, float]:
        """The bounds of a difference between two such values."""
        lowest, highest = self.bounds
        return lowest - highest, highest - lowest

    @property
    def variance(self) -> float:
        """The jackknife's. NaN with fewer than three speakers."""
        speakers = len(self.without)
        return float((speakers - 1) * self.without.var()) if speakers >= FEWEST_SPEAKERS else math.nan

    @property
    def standard_error(self) -> float:
        return float(np.maximum(math.sqrt(self.variance), self._least_reach / self._critical(ALPHA)))

    @property
    def _least_reach(self) -> float:
        """Speakers' shares may agree by chance. An interval is never narrower than if each clip were a speaker."""
        if math.isinf(self.clips):
            return ROUNDING
        share = (min(abs(self.value), 1) * self.clips + 2) / (self.clips + 4)  # Agresti and Coull's
        return NORMAL_REACH * math.sqrt(share * (1 - share) / self.clips)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """95% by default."""
        reach = self._critical(alpha) * self.standard_error
        low, high = np.clip([self.value - reach, self.value + reach], *self.bounds).tolist()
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


class Term(NamedTuple):
    """An estimate in a sum, with the ids of its speakers."""

    weight: float
    estimate: Estimate
    speakers: np.ndarray


def weighted_sum(terms: Sequence[Term], bounds: tuple[float, float]) -> Estimate:
    """Of estimates over groups of clips, which may share all, some or none of their speakers."""
    speakers = np.unique(np.concatenate([term.speakers for term in terms]))
    without = np.zeros(len(speakers))
    for weight, group, members in terms:
        # Scaled so that each group adds just its own variance, among however many speakers.
        scale = math.sqrt((1 - 1 / len(members)) / max(1 - 1 / len(speakers), 0.5))
        without[np.searchsorted(speakers, members)] += weight * scale * (group.without - group.without.mean())
    variances = np.array([weight**2 * group.variance for weight, group, _ in terms])
    freedoms = np.array([max(term.estimate.freedom, 1) for term in terms])
    freedom = freedoms.min()
    if len(speakers) == sum(len(term.speakers) for term in terms) and variances.sum() > 0:
        freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite's
    if np.isnan(variances).any():
        without = without[:0]
    per_clip = sum(weight**2 / group.clips for weight, group, _ in terms)
    value = sum(weight * group.value for weight, group, _ in terms)
    return Estimate(value, without, freedom, 1 / per_clip if per_clip else math.inf, bounds)


def gap_between(first: Estimate, first_speakers: np.ndarray, second: Estimate, second_speakers: np.ndarray) -> Estimate:
    """The first less the second, for two groups of clips."""
    return weighted_sum([Term(1, first, first_speakers), Term(-1, second, second_speakers)], first.gap_bounds)
