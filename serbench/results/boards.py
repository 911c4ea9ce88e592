"""Leaderboards: the cells of an experiment that may be ranked against each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

BOARD = ["experiment", "split", "train_corpus", "test_corpus", "normalize", "speakers_shared"]
ENTRY = ["features", "classifier", "train"]
MEANS = ["uar", "accuracy", "precision", "f1", "fold_error"]


@dataclass(frozen=True, eq=False)
class Board:
    """`cells` are rows of scores.csv that share a split and corpora. An entry is a feature set, classifier and
    training set. A mean over cells of which one failed is NaN, never the mean of the rest.
    """

    cells: pd.DataFrame

    @property
    def first(self) -> pd.Series:
        return self.cells.iloc[0]

    @property
    def tests(self) -> list[str]:
        return self.cells["test"].unique().tolist()

    @cached_property
    def by_test(self) -> pd.DataFrame:
        """Each entry's scores in each test condition, averaged over its SNR levels."""
        return _strict_mean(self.cells, [*ENTRY, "test"])

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Each entry's scores averaged over the test conditions, best UAR first and failures last, with a `rank`."""
        means = _strict_mean(self.by_test, ENTRY).sort_values("uar", ascending=False, kind="stable")
        return means.assign(rank=means["uar"].round(12).rank(method="min", ascending=False))


def boards(scores: pd.DataFrame) -> Iterator[Board]:
    for _, cells in scores.groupby(BOARD, sort=False):
        yield Board(cells)


def _strict_mean(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = table.groupby(keys, sort=False)[MEANS]
    return groups.mean().where(groups.count().eq(groups.size(), axis=0)).reset_index()
