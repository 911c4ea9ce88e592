"""The metrics of categories.

Scores are fractions, pooled over folds, and macro-averaged over the classes that the test set holds. A class that is
never predicted has a precision of 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from serbench.tasks.estimates import Estimate, effective_number
from serbench.tasks.metric import Metric
from serbench.tasks.task import by_name
from serbench.tasks.values import Answers, Totals

RIGHT, TRUE, PREDICTED = range(3)


class FoldCounts(NamedTuple):
    """An entry for each speaker that a fold tests."""

    fold: np.ndarray
    speaker: np.ndarray
    wrong: np.ndarray
    tested: np.ndarray


@dataclass(frozen=True, eq=False)
class ClassTotals(Totals):
    """`sums[speaker, RIGHT or TRUE or PREDICTED, class]` counts predictions."""

    by_fold: FoldCounts


def class_totals(answers: Answers) -> ClassTotals:
    speakers, classes = int(answers.speaker.max()) + 1, len(answers.names)
    is_right = answers.truth == answers.predicted

    def counted(rows: np.ndarray, columns: np.ndarray, height: int) -> np.ndarray:
        return np.bincount(rows * classes + columns, minlength=height * classes).reshape(height, classes)

    right = counted(answers.speaker[is_right], answers.truth[is_right], speakers)
    true = counted(answers.speaker, answers.truth, speakers)
    predicted = counted(answers.speaker, answers.predicted, speakers)
    tested = tuple(name for name, clips in zip(answers.names, true.sum(axis=0), strict=True) if clips)
    return ClassTotals(
        names=answers.names,
        tested=tested,
        sums=np.stack([right, true, predicted], axis=1).astype(np.int32),
        clips=int(answers.clip.max()) + 1,
        chance=1 / len(tested),
        confusion=counted(answers.truth, answers.predicted, classes),
        by_fold=_fold_counts(answers, ~is_right, speakers),
    )


def _fold_counts(answers: Answers, is_wrong: np.ndarray, speakers: int) -> FoldCounts:
    pairs, pair = np.unique(answers.fold * speakers + answers.speaker, return_inverse=True)
    fold, speaker = np.divmod(pairs, speakers)
    return FoldCounts(fold, speaker, np.bincount(pair, is_wrong), np.bincount(pair))


def macro_average(sums: np.ndarray, clips: int, of_class: Callable[..., np.ndarray]) -> Estimate:
    """`of_class` takes the counts right, true and predicted. `clips` counts each clip once, however often tested."""

    def mean(pooled: np.ndarray) -> np.ndarray:
        is_held = pooled[:, TRUE] > 0
        scores = of_class(pooled[:, RIGHT], pooled[:, TRUE], pooled[:, PREDICTED])
        return (scores * is_held).sum(axis=1) / np.maximum(is_held.sum(axis=1), 1)

    true = sums[:, TRUE, sums[:, TRUE].any(axis=0)]
    sizes = true.sum(axis=0)
    # Each class weighs the same, so a clip of a rare one weighs more.
    weights = (true / sizes).sum(axis=1)
    effective_predictions = len(sizes) ** 2 / (1 / sizes).sum()
    return Estimate.jackknifed(sums, mean, weights, effective_predictions * clips / sizes.sum())


def recall(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return right / np.maximum(true, 1)


def precision(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return right / np.maximum(predicted, 1)


def f1(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return 2 * right / np.maximum(true + predicted, 1)


def _macro(of_class: Callable[..., np.ndarray]) -> Callable[[Totals], Estimate]:
    return lambda totals: macro_average(totals.sums, totals.clips, of_class)


def _accuracy(totals: Totals) -> Estimate:
    sums = totals.sums.sum(axis=2)
    return Estimate.jackknifed(sums, lambda pooled: recall(*pooled.T), sums[:, TRUE], totals.clips)


def _weighted_f1(totals: Totals) -> Estimate:
    def weighted(pooled: np.ndarray) -> np.ndarray:
        sizes = pooled[:, TRUE]
        return (f1(pooled[:, RIGHT], sizes, pooled[:, PREDICTED]) * sizes).sum(axis=1) / sizes.sum(axis=1).clip(1)

    return Estimate.jackknifed(totals.sums, weighted, totals.sums[:, TRUE].sum(axis=1), totals.clips)


def _errors_by_fold(totals: ClassTotals) -> np.ndarray:
    fold, _, wrong, tested = totals.by_fold
    return np.bincount(fold, wrong) / np.bincount(fold, tested)


def _fold_error(totals: ClassTotals) -> Estimate:
    """The mean of the folds' error rates. Leaving a speaker out changes only the folds that test that speaker."""
    fold, speaker, wrong, tested = totals.by_fold
    errors = _errors_by_fold(totals)
    sizes = np.bincount(fold, tested)
    left = sizes[fold] - tested
    error_without = (errors[fold] * sizes[fold] - wrong) / np.maximum(left, 1)
    sum_without = errors.sum() + np.bincount(speaker, error_without - errors[fold])
    folds_without = len(errors) - np.bincount(speaker, left == 0)
    speakers = effective_number(np.bincount(speaker, tested / sizes[fold]))
    return Estimate(float(errors.mean()), sum_without / np.maximum(folds_without, 1), speakers - 1, totals.clips)


RECALL = Metric("uar", "recall", _macro(recall))
"""The UAR of one class's clips."""

METRICS = by_name(
    Metric(
        "uar",
        "UAR",
        _macro(recall),
        alias="UA",
        meaning="unweighted average recall",
        has_chance=True,
        interval_columns=True,
    ),
    Metric("accuracy", "accuracy", _accuracy, short="acc.", alias="WA", has_chance=True),
    Metric("precision", "precision", _macro(precision), short="prec."),
    Metric("f1", "F1", _macro(f1)),
    Metric("weighted_f1", "weighted F1", _weighted_f1),
    Metric(
        "fold_error",
        "fold error",
        _fold_error,
        lower_is_better=True,
        in_per_cent=True,
        by_fold=_errors_by_fold,
        file_word="errors",
    ),
)
