"""An experiment's leaderboards side by side: ranks across corpora, and the cost of changing corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import numpy as np
import pandas as pd

from serbench.results.boards import ENTRY, Board, Entry, corpus_title
from serbench.results.metrics import Metric

NOT_RUN = "not run"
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

    @property
    def metric(self) -> Metric:
        return self.boards[0].metric

    @cached_property
    def _scores(self) -> pd.DataFrame:
        cells = pd.concat([board.cells for board in self.boards]).fillna({"snr_db": np.inf})
        return cells.pivot(index=ENTRY, columns=_CELL, values="score").reindex(self.boards[0].by_condition.index)

    @property
    def cell_count(self) -> int:
        return self._scores.shape[1]

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """By entry, best first: its `mean_rank` and `mean_score` over all cells. One that failed any has neither."""
        whole = self._scores.dropna()
        ranks = whole.round(12).rank(ascending=self.metric.is_error).mean(axis=1)
        table = pd.DataFrame({"mean_rank": ranks, "mean_score": whole.mean(axis=1)}).reindex(self._scores.index)
        return table.sort_values(["mean_rank", "mean_score"], ascending=[True, self.metric.is_error], kind="stable")

    def matrix(self, entry: Entry, test: str) -> pd.DataFrame:
        """Training corpora by test corpora: the score in one test condition, averaged over its SNR levels.

        It is NaN where a cell failed, and `NOT_RUN` for a pair of corpora that the split does not have.
        """
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        for board in self.boards:
            estimate = board.estimate(entry, test)
            scores[board.first["train_corpus"]][board.first["test_corpus"]] = estimate.value if estimate else np.nan
        tested = dict.fromkeys(board.first["test_corpus"] for board in self.boards)
        columns = [*(name for name in scores if name in tested), *(name for name in tested if name not in scores)]
        rows = [[row.get(name, NOT_RUN) for name in columns] for row in scores.values()]
        return pd.DataFrame(rows, pd.Index(scores, name="train_corpus"), columns)

    @cached_property
    def tested_both_ways(self) -> set[str]:
        """The corpora that are tested after training on themselves, and after training on others."""
        within = {board.first["test_corpus"] for board in self.boards if not board.is_transfer}
        return within & {board.first["test_corpus"] for board in self.boards if board.is_transfer}

    def within_and_across(self, entry: Entry) -> tuple[float, float]:
        """An entry's mean score on those corpora: trained on the same one, and on another. NaN if any cell failed."""
        scores = defaultdict(list)
        for board in self.boards:
            scores[board.first["test_corpus"], board.is_transfer].append(board.ranking["score"][entry])
        corpora = sorted(self.tested_both_ways)
        within, across = ([np.mean(scores[name, transfer]) for name in corpora] for transfer in (False, True))
        return float(np.mean(within)), float(np.mean(across))

    @property
    def warnings(self) -> list[str]:
        return [f"{board.corpora}: {warning}" for board in self.boards for warning in board.warnings]


def series(boards: Sequence[Board]) -> Iterator[Series]:
    alike = defaultdict(list)
    for board in boards:
        alike[tuple(board.first[["experiment", "split", "normalize", "speakers_shared"]])].append(board)
    return map(Series, alike.values())
