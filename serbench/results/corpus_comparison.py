"""An experiment's leaderboards side by side: ranks across corpora, and the cost of changing corpus."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import numpy as np
import pandas as pd

from serbench.results.boards import Board
from serbench.results.entries import Entry, condition_of, index_of, mean_of
from serbench.tasks.metric import Metric

NOT_RUN = "not run"


@dataclass(frozen=True, eq=False)
class CorpusComparison:
    """The boards of one experiment and split, which differ only in their corpora."""

    boards: list[Board]

    @property
    def synthetic(self) -> bool:
        return any(board.synthetic for board in self.boards)

    @property
    def metric(self) -> Metric:
        return self.boards[0].metric

    @cached_property
    def is_matrix(self) -> bool:
        """Whether there are several training corpora, and some are tested on others."""
        trained = {board.setting.train_corpus for board in self.boards}
        return 1 < len(trained) < len(self.boards) and any(board.is_transfer for board in self.boards)

    @cached_property
    def _scores(self) -> pd.DataFrame:
        """Entries by the cells of every board. A score that is not ranked on its board is NaN."""
        rows: dict[Entry, dict[tuple[object, ...], float]] = defaultdict(dict)
        for position, board in enumerate(self.boards):
            for cell in board.cells:
                score = math.nan if cell["contaminated"] else cell["score"]
                rows[Entry.of(cell)][position, condition_of(cell), cell["target"]] = score
        columns = dict.fromkeys(column for row in rows.values() for column in row)
        values = [[row.get(column, math.nan) for column in columns] for row in rows.values()]
        return pd.DataFrame(values, index_of(list(rows)))

    def has_failed(self, entry: Entry) -> bool:
        return any(cell["status"] != "ok" for board in self.boards for cell in board.cells_of(entry))

    @property
    def cell_count(self) -> int:
        return self._scores.shape[1]

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """By entry, best first: its `mean_rank` and `mean_score` over all cells. One that lacks any has neither."""
        whole = self._scores.dropna()
        ascending = self.metric.lower_is_better
        ranks = whole.round(12).rank(ascending=ascending).mean(axis=1)
        table = pd.DataFrame({"mean_rank": ranks, "mean_score": whole.mean(axis=1)}).reindex(self._scores.index)
        return table.sort_values(["mean_rank", "mean_score"], ascending=[True, ascending], kind="stable")

    @cached_property
    def entries(self) -> list[Entry]:
        """Best first, and failures last."""
        return [Entry(*names) for names in self.mean_ranks.index]

    def leading(self, most: int) -> list[tuple[Entry, str]]:
        """The best entries, each in every test condition."""
        every = product(self.entries, self.boards[0].tests)
        tested = (
            (entry, test) for entry, test in every if any(board.cells_of(entry, test=test) for board in self.boards)
        )
        return list(islice(tested, most))

    def matrix(self, entry: Entry, test: str) -> pd.DataFrame:
        """Training corpora by test corpora: the score in one test condition, averaged over its SNR levels.

        It is NaN where a cell failed, and `NOT_RUN` for a pair of corpora that the split does not have.
        """
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        for board in self.boards:
            if cells := board.cells_of(entry, test=test):
                scores[board.setting.train_corpus][board.setting.test_corpus] = mean_of(cells)
        tested = dict.fromkeys(board.setting.test_corpus for board in self.boards)
        columns = [*(name for name in scores if name in tested), *(name for name in tested if name not in scores)]
        rows = [[row.get(name, NOT_RUN) for name in columns] for row in scores.values()]
        return pd.DataFrame(rows, pd.Index(scores, name="train_corpus"), columns)

    @cached_property
    def tested_both_ways(self) -> list[str]:
        """The corpora that are tested after training on themselves, and after training on others."""
        within = {board.setting.test_corpus for board in self.boards if not board.is_transfer}
        across = {board.setting.test_corpus for board in self.boards if board.is_transfer}
        return sorted(within & across)

    def mean_score(self, entry: Entry, is_transfer: bool) -> float:
        """On those corpora, after training on another or on the same one. NaN if any cell failed."""
        scores = defaultdict(list)
        for board in self.boards:
            if board.is_transfer == is_transfer:
                scores[board.setting.test_corpus].append(board.scores[entry] if entry in board.ranked else math.nan)
        return float(np.mean([np.mean(scores[corpus]) for corpus in self.tested_both_ways]))


def corpus_comparisons(boards: Sequence[Board]) -> list[CorpusComparison]:
    alike = defaultdict(list)
    for board in boards:
        alike[board.setting._replace(train_corpus="", test_corpus="")].append(board)
    return [CorpusComparison(boards) for boards in alike.values()]
