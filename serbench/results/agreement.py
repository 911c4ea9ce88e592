"""Whether two classifiers suit an ensemble (Vasuki, 2023, section 3.1), from predictions with their scores kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.results.columns import score_column


@dataclass(frozen=True, eq=False)
class Responses:
    """One cell's predictions, and their `scores` by emotion: NaN for an emotion that the fit never met."""

    predictions: pd.DataFrame
    scores: pd.DataFrame

    @property
    def right(self) -> np.ndarray:
        return (self.predictions["emotion"] == self.predictions["predicted"]).to_numpy()

    @property
    def runner_up_share(self) -> float:
        """Of its mistakes, the share in which the truth scored highest after the emotion that it predicted."""
        wrong = self.predictions[~self.right]
        scores = self.scores[~self.right].fillna(-np.inf).to_numpy(copy=True)
        truth, guess = (self.scores.columns.get_indexer(wrong[column]) for column in ("emotion", "predicted"))
        scores[np.arange(len(wrong)), guess] = -np.inf
        own = np.where(truth >= 0, scores[np.arange(len(wrong)), truth], -np.inf)
        return float(np.mean(np.isfinite(own) & ((scores >= own[:, None]).sum(axis=1) == 1))) if len(wrong) else np.nan


def read_responses(path: Path, cells: Mapping[str, int]) -> dict[str, Responses]:
    """For cells by name. Cells of one board and test have their rows in the same order."""
    table, prefix = pd.read_parquet(path, filters=[("cell", "in", list(cells.values()))]), score_column("")
    responses = {}
    for name, cell in cells.items():
        rows = table[table["cell"] == cell].reset_index(drop=True)
        scores = rows.filter(regex=f"^{prefix}").dropna(axis=1, how="all")
        responses[name] = Responses(rows, scores.rename(columns=lambda column: column.removeprefix(prefix)))
    return responses


def agreement(responses: Mapping[str, Responses]) -> Iterator[dict[str, object]]:
    """For each pair of classifiers, shares of all predictions; and for each, a share of its own mistakes."""
    runner_up = {name: own.runner_up_share for name, own in responses.items()}
    for (first, ours), (second, theirs) in combinations(responses.items(), 2):
        yield {
            "first": first,
            "second": second,
            "both_right": np.mean(ours.right & theirs.right),
            "only_first_right": np.mean(ours.right & ~theirs.right),
            "only_second_right": np.mean(~ours.right & theirs.right),
            "both_wrong": np.mean(~ours.right & ~theirs.right),
            "first_runner_up": runner_up[first],
            "second_runner_up": runner_up[second],
        }
