"""The rows of scores.csv."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from serbench.results.columns import SCORE_COLUMNS
from serbench.results.metrics import METRICS, UAR, Metric
from serbench.results.tallies import Tally


def scores(tally: Tally, ranked: Metric) -> dict[str, float]:
    row = {name: tally.estimate(metric).value for name, metric in METRICS.items()}
    row["uar_low"], row["uar_high"] = tally.estimate(UAR).interval()
    row["score_low"], row["score_high"] = tally.estimate(ranked).interval()
    return row | {"score": row[ranked.name], "n": tally.clips, "chance": 1 / len(tally.true_emotions)}


def score_table(cells: pd.DataFrame, tallies: Mapping[int, Tally]) -> pd.DataFrame:
    """A failed cell has a reason and no scores."""
    metrics = [METRICS[name] for name in cells["metric"]]
    rows = {number: scores(tally, metrics[number]) for number, tally in tallies.items()}
    table = cells.join(pd.DataFrame.from_dict(rows, orient="index"))
    table["status"] = np.where(cells["reason"] == "", "ok", "failed")
    return table.reindex(columns=list(SCORE_COLUMNS)).astype({"n": "Int64", "snr_db": float})
