"""Scores, as pure functions of counts.

Scores are fractions, pooled over folds, and macro-averaged over the emotions that the test set holds. An emotion that
is never predicted has a precision of 0.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from serbench.results.columns import SCORE_COLUMNS
from serbench.results.statistics import ALPHA, Estimate
from serbench.results.tallies import Tally


def scores(tally: Tally) -> dict[str, float]:
    low, high = uar_interval(tally.uar, tally.clips)
    fold_error = float(tally.fold_errors.mean())
    return {
        "n": tally.clips,
        **pooled_scores(tally.confusion),
        "uar_low": low,
        "uar_high": high,
        "fold_error": fold_error,
    }


def uar_interval(uar: Estimate, clips: int) -> tuple[float, float]:
    """If every clip is right, the speakers show no spread. That proves no more than so many straight successes do."""
    low, high = uar.interval()
    return (ALPHA / 2) ** (1 / clips) if low == 1 else low, high


def pooled_scores(confusion: np.ndarray) -> dict[str, float]:
    """From counts of true emotions (rows) by predicted ones."""
    held = confusion.any(axis=1)
    right, true, predicted = (counts[held] for counts in (confusion.diagonal(), confusion.sum(1), confusion.sum(0)))
    return {
        "uar": float(np.mean(right / true)),
        "accuracy": float(right.sum() / true.sum()),
        "precision": float(np.mean(right / np.maximum(predicted, 1))),
        "f1": float(np.mean(2 * right / (true + predicted))),
        "chance": 1 / len(true),
    }


def score_table(cells: pd.DataFrame, tallies: Mapping[int, Tally]) -> pd.DataFrame:
    """The rows of scores.csv. A failed cell has a reason and no scores."""
    scored = pd.DataFrame.from_dict({number: scores(tally) for number, tally in tallies.items()}, orient="index")
    table = cells.join(scored).assign(status=np.where(cells["reason"] == "", "ok", "failed"))
    return table.reindex(columns=list(SCORE_COLUMNS)).astype({"n": "Int64", "snr_db": float})
