"""An experiment's main table: its systems by its corpora, or else by its conditions or its ratings."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import fmean
from typing import Any

import numpy as np

from serbench.results.boards import Board
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.corrections import against_leader
from serbench.results.entries import Entry, mean_of
from serbench.tasks.estimates import ALPHA, Estimate, Term, weighted_sum


@dataclass(frozen=True, eq=False)
class Scores:
    """A column of the summary: the mean over some `boards`, each with a weight, of their cells with `wanted` values.

    An entry is ranked if it has every one of those cells, and is contaminated in none.
    """

    heading: str
    boards: Mapping[Board, float]
    wanted: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def _entries(self) -> list[Entry]:
        return list(dict.fromkeys(entry for board in self.boards for entry in board.cells_by_entry))

    @cached_property
    def _cell_counts(self) -> dict[Board, int]:
        return {board: max(len(board.cells_of(each, **self.wanted)) for each in self._entries) for board in self.boards}

    def was_run(self, entry: Entry) -> bool:
        return all(len(board.cells_of(entry, **self.wanted)) == cells for board, cells in self._cell_counts.items())

    def is_contaminated(self, entry: Entry) -> bool:
        return any(entry in board.cells_by_entry and board.is_contaminated(entry) for board in self.boards)

    @cached_property
    def values(self) -> dict[Entry, float]:
        """Of the entries that have a score."""
        means = {
            entry: sum(weight * mean_of(board.cells_of(entry, **self.wanted)) for board, weight in self.boards.items())
            for entry in filter(self.was_run, self._entries)
        }
        return {entry: mean for entry, mean in means.items() if not math.isnan(mean)}

    @cached_property
    def ranked(self) -> list[Entry]:
        """Best first."""
        sign = next(iter(self.boards)).metric.sign
        clean = [entry for entry in self.values if not self.is_contaminated(entry)]
        return sorted(clean, key=lambda entry: -sign * round(self.values[entry], 12))

    def is_best(self, entry: Entry) -> bool:
        return entry in self.ranked and round(self.values[entry] - self.values[self.ranked[0]], 12) == 0

    @cached_property
    def p_leader(self) -> dict[Entry, float]:
        """For the other ranked entries, corrected. NaN with too few speakers."""
        gaps = [self._gap(self.ranked[0], entry).p_value for entry in self.ranked[1:]]
        return dict(zip(self.ranked[1:], against_leader(gaps).tolist(), strict=True))

    @cached_property
    def tied(self) -> list[Entry]:
        """Those that cannot be told apart from the leader."""
        return [entry for entry, p in self.p_leader.items() if p >= ALPHA]

    def deviation(self, entry: Entry) -> float:
        """Over the seeds."""
        if entry not in self.values:
            return math.nan
        by_seed = [weight * board.by_seed(entry, **self.wanted) for board, weight in self.boards.items()]
        return float(np.std(sum(by_seed), ddof=1))

    def _gap(self, first: Entry, second: Entry) -> Estimate:
        """Paired within each board. Boards that test the same speakers add no evidence to one another."""
        terms = []
        for speakers, boards in self._by_speakers.items():
            gaps = [self._estimate(board, first) - self._estimate(board, second) for board in boards]
            weights = [self.boards[board] for board in boards]
            terms.append(Term(sum(weights), Estimate.mean(gaps, weights), np.array(speakers)))
        return terms[0].estimate if len(terms) == 1 else weighted_sum(terms, terms[0].estimate.bounds)

    @cached_property
    def _estimate(self) -> Callable[[Board, Entry], Any]:
        return cache(lambda board, entry: board.estimate(entry, **self.wanted))

    @cached_property
    def _by_speakers(self) -> dict[tuple[str, ...], list[Board]]:
        grouped = defaultdict(list)
        for board in self.boards:
            assert board.any_totals
            grouped[tuple(f"{corpus}/{speaker}" for corpus, speaker in board.any_totals.speakers)].append(board)
        return grouped


@dataclass(frozen=True, eq=False)
class Summary:
    comparison: CorpusComparison

    @cached_property
    def columns(self) -> list[Scores]:
        first, *others = self.comparison.boards
        if others:
            return list(_by_corpus(self.comparison.boards))
        for column, values in (("test", first.tests), ("target", first.task.targets)):
            if len(values) > 1:
                return [Scores(value, {first: 1}, {column: value}) for value in values]
        return list(_by_corpus([first]))

    @cached_property
    def overall(self) -> Scores:
        """The mean of the columns."""
        if len(self.columns) == 1:
            return self.columns[0]
        boards = self.comparison.boards
        return Scores("mean", {board: fmean(each.boards.get(board, 0) for each in self.columns) for board in boards})

    @cached_property
    def entries(self) -> list[Entry]:
        """Best first, and then those with no rank."""
        every = (entry for board in self.comparison.boards for entry in board.entries)
        return list(dict.fromkeys([*self.overall.ranked, *self.overall.values, *every]))


def _by_corpus(boards: Sequence[Board]) -> Iterator[Scores]:
    """Each tested corpus after training on itself; and then after training on others, as their mean."""
    grouped = defaultdict(list)
    order = [corpus["label"] for corpus in boards[0].experiment["corpora"]]
    for board in sorted(boards, key=lambda board: (board.is_transfer, order.index(board.tested_corpus))):
        grouped[board.is_transfer, board.setting.test_corpus].append(board)
    for (is_transfer, tested), alike in grouped.items():
        heading = f"→ {tested}" if is_transfer else tested
        yield Scores(heading, dict.fromkeys(alike, 1 / len(alike)))
