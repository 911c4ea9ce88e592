"""The rows of scores.csv."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from serbench.results.columns import SCORE_COLUMNS
from serbench.results.totals import CellTotals
from serbench.tasks.kinds import METRICS, TASK_OF_METRIC


def score_table(cells: pd.DataFrame, totals: Mapping[int, CellTotals]) -> pd.DataFrame:
    """A failed cell has a reason and no scores."""
    ranked = cells["metric"].tolist()
    rows = {number: _scores(cell, ranked[number]) for number, cell in totals.items()}
    table = cells.join(pd.DataFrame.from_dict(rows, orient="index"))
    table["status"] = np.where(cells["reason"] == "", "ok", "failed")
    return table.reindex(columns=list(SCORE_COLUMNS)).astype({"n": "Int64", "snr_db": float})


def _scores(cell: CellTotals, ranked: str) -> dict[str, float]:
    row = {"n": cell.totals.clips, "chance": cell.totals.chance}
    for metric in TASK_OF_METRIC[ranked].metrics.values():
        estimate = cell.estimate(metric)
        row[metric.name] = estimate.value
        if metric.interval_columns:
            row[f"{metric.name}_low"], row[f"{metric.name}_high"] = estimate.interval()
    row["score"] = row[ranked]
    row["score_low"], row["score_high"] = cell.estimate(METRICS[ranked]).interval()
    row["seed_sd"] = cell.seed_deviation(METRICS[ranked])
    return row
