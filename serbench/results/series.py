"""An experiment's leaderboards side by side: ranks across corpora, and the cost of changing corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import numpy as np
import pandas as pd

from serbench.results.boards import ENTRY, Board, Entry, corpus_title

_CELL = ["train_corpus", "test_corpus", "test", "snr_db"]


@dataclass(frozen=True, eq=False)
class Series:
    """The boards of one experiment and split, which differ only in their corpora."""

    boards: list[Board]

    @property
    def first(self) -> pd.Series:
        return self.boards[0].first

    @property
    def synthetic(self) -> bool:
        return any(board.first["synthetic"] for board in self.boards)

    @property
    def title(self) -> str:
        return f"{self.first['experiment']}: across corpora"

    @property
    def facts(self) -> list[str]:
        # A corpus is synthetic if every board that tests on it has synthetic speech.
        synthetic: dict[str, bool] = {}
        for board in self.boards:
            name = board.first["test_corpus"]
            synthetic[name] = synthetic.get(name, True) and bool(board.first["synthetic"])
        corpora = ", ".join(corpus_title(*own) for own in synthetic.items())
        return [f"{self.first['split']}: {corpora}", *self.boards[0].facts[1:]]

    def leading(self, most: int) -> list[tuple[Entry, str]]:
        """The best entries, each in every test condition."""
        return list(islice(product(self.mean_ranks.index, self.boards[0].tests), most))

    @cached_property
    def is_matrix(self) -> bool:
        """Whether some training corpus is tested on several."""
        return len({board.first["train_corpus"] for board in self.boards}) < len(self.boards)

    @cached_property
    def _uars(self) -> pd.DataFrame:
        cells = pd.concat([board.cells for board in self.boards]).fillna({"snr_db": np.inf})
        return cells.pivot(index=ENTRY, columns=_CELL, values="uar").reindex(self.boards[0].errors.index)

    @property
    def cell_count(self) -> int:
        return self._uars.shape[1]

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """By entry, best first: its `mean_rank` and `mean_uar` over the `cells` that every entry completed."""
        whole = self._uars.dropna(axis=1)
        ranks = whole.round(12).rank(ascending=False).mean(axis=1)
        table = pd.DataFrame({"mean_rank": ranks, "mean_uar": whole.mean(axis=1), "cells": whole.shape[1]})
        return table.sort_values(["mean_rank", "mean_uar"], ascending=[True, False], kind="stable")

    def matrix(self, entry: Entry, test: str) -> pd.DataFrame:
        """Training corpora by test corpora: the UAR in one test condition, averaged over its SNR levels."""
        uars: dict[str, dict[str, float]] = defaultdict(dict)
        for board in self.boards:
            estimate = board.estimate(entry, test)
            uars[board.first["train_corpus"]][board.first["test_corpus"]] = estimate.value if estimate else np.nan
        table = pd.DataFrame(uars.values(), pd.Index(uars, name="train_corpus"))
        return table[[*(name for name in uars if name in table), *(name for name in table if name not in uars)]]

    def within_and_across(self, entry: Entry) -> tuple[float, float]:
        """An entry's mean UAR on the corpus that it was trained on, and on the others. NaN if any cell failed."""
        uars = {board: board.ranking["uar"][entry] for board in self.boards}
        within, across = ([uar for board, uar in uars.items() if board.is_transfer == side] for side in (False, True))
        return float(np.mean(within or [np.nan])), float(np.mean(across or [np.nan]))


def series(boards: Sequence[Board]) -> Iterator[Series]:
    alike = defaultdict(list)
    for board in boards:
        alike[tuple(board.first[["experiment", "split", "normalize", "speakers_shared"]])].append(board)
    return map(Series, alike.values())
