"""The scores that an experiment may rank by.

Scores are fractions, pooled over folds, and macro-averaged over the emotions that the test set holds. An emotion that
is never predicted has a precision of 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from serbench.results.statistics import Estimate, effective_number

if TYPE_CHECKING:
    from serbench.results.tallies import Tally

RIGHT, TRUE, PREDICTED = range(3)


@dataclass(frozen=True)
class Metric:
    """`title` is its name in a sentence. An error is better when lower, and is shown in per cent."""

    name: str
    title: str
    estimate: Callable[["Tally"], Estimate]
    is_error: bool = False

    @property
    def sign(self) -> int:
        """Times a score, higher is better."""
        return -1 if self.is_error else 1

    @property
    def heading(self) -> str:
        """Over a matrix of its values."""
        return self.title[0].upper() + self.title[1:] + (" (%)" if self.is_error else "")

    @property
    def scale(self) -> float:
        """In a matrix."""
        return 100 if self.is_error else 1

    @property
    def number(self) -> str:
        """The format of a value in a matrix."""
        return "{:.2f}" if self.is_error else "{:.3f}"


def class_sums(counts: np.ndarray) -> np.ndarray:
    """From `counts[speaker, true, predicted]` to `sums[speaker, RIGHT or TRUE or PREDICTED, emotion]`."""
    return np.stack([np.einsum("sii->si", counts), counts.sum(axis=2), counts.sum(axis=1)], axis=1)


def uar_estimate(sums: np.ndarray, clips: int) -> Estimate:
    """`clips` counts distinct clips, however often each was predicted."""
    return _macro(sums, clips, lambda right, true, predicted: right / np.maximum(true, 1))


def _macro(sums: np.ndarray, clips: int, per_emotion: Callable[..., np.ndarray]) -> Estimate:
    def mean(pooled: np.ndarray) -> np.ndarray:
        held = pooled[:, TRUE] > 0
        return (per_emotion(*pooled.swapaxes(0, 1)) * held).sum(axis=1) / np.maximum(held.sum(axis=1), 1)

    true = sums[:, TRUE, sums[:, TRUE].any(axis=0)]
    sizes = true.sum(axis=0)
    # Each emotion weighs the same, so a clip of a rare one weighs more.
    weights, evidence = (true / sizes).sum(axis=1), len(sizes) ** 2 / (1 / sizes).sum()
    return Estimate.jackknifed(sums, mean, weights, evidence * clips / sizes.sum())


def _uar(tally: "Tally") -> Estimate:
    return uar_estimate(tally.sums, tally.clips)


def _precision(tally: "Tally") -> Estimate:
    return _macro(tally.sums, tally.clips, lambda right, true, predicted: right / np.maximum(predicted, 1))


def _f1(tally: "Tally") -> Estimate:
    return _macro(tally.sums, tally.clips, lambda right, true, predicted: 2 * right / np.maximum(true + predicted, 1))


def _accuracy(tally: "Tally") -> Estimate:
    sums = tally.sums.sum(axis=2)
    return Estimate.jackknifed(
        sums, lambda pooled: pooled[:, RIGHT] / np.maximum(pooled[:, TRUE], 1), sums[:, TRUE], tally.clips
    )


def _fold_error(tally: "Tally") -> Estimate:
    """The mean of the folds' error rates. Leaving a speaker out changes only the folds that test that speaker."""
    fold, speaker, wrong, tested = tally.fold_counts.T
    errors, sizes = tally.fold_errors, np.bincount(fold, tested)
    left = sizes[fold] - tested
    changed = (errors[fold] * sizes[fold] - wrong) / np.maximum(left, 1)
    totals = errors.sum() + np.bincount(speaker, changed - errors[fold])
    folds = len(errors) - np.bincount(speaker, left == 0)
    speakers = effective_number(np.bincount(speaker, tested / sizes[fold]))
    return Estimate(float(errors.mean()), totals / np.maximum(folds, 1), speakers - 1, tally.clips)


UAR = Metric("uar", "UAR", _uar)
METRICS = {
    metric.name: metric
    for metric in (
        UAR,
        Metric("accuracy", "accuracy", _accuracy),
        Metric("precision", "precision", _precision),
        Metric("f1", "F1", _f1),
        Metric("fold_error", "fold error", _fold_error, is_error=True),
    )
}
