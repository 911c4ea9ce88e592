"""What a run's report holds, in order, and the name of each table's and figure's file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from serbench.reporting import wording
from serbench.reporting.board_details import detail_figures, detail_tables
from serbench.reporting.board_tables import main_tables
from serbench.reporting.corpus_tables import corpus_tables
from serbench.reporting.figures import Figure
from serbench.reporting.table import Table
from serbench.results.boards import Board
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.results import Results

# Drawing is the slow part of a report, so a large run gets each section's first figures. Its tables are all written.
MOST_FIGURES = 36


@dataclass(eq=False)
class Section:
    """A leaderboard's tables and figures by file name, or those that span an experiment's corpora.

    `cautions` say why its scores are ranked apart, and `handicaps` what holds them down.
    """

    title: str
    facts: list[str]
    cautions: list[str]
    handicaps: list[str]
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)


class Outline:
    """Without `details`, it has only what the terminal shows."""

    def __init__(self, results: Results, details: bool) -> None:
        self.sections: list[Section] = []
        self._details = details
        self._taken: set[str] = set()
        for comparison in results.comparisons:
            if details and len(comparison.boards) > 1:
                self._add_comparison(comparison)
            for board in comparison.boards if details or not comparison.is_matrix else ():
                self._add_board(board)
            if not details and len(comparison.boards) > 1:
                self._add_comparison(comparison)
        self._drop_excess_figures()

    def _add_comparison(self, comparison: CorpusComparison) -> None:
        first = comparison.boards[0]
        title = f"{first.setting.experiment}: across corpora"
        handicaps = wording.comparison_handicaps(comparison) if comparison.is_matrix else []
        section = Section(title, wording.comparison_facts(comparison), wording.cautions(first), handicaps)
        self._fill(section, first, [], corpus_tables(comparison))

    def _add_board(self, board: Board) -> None:
        section = Section(
            wording.board_title(board), wording.board_facts(board), wording.cautions(board), wording.handicaps(board)
        )
        train, test = board.setting.train_corpus, board.setting.test_corpus
        corpora = [test] if train == board.tested_corpus else [train, test]
        self._fill(section, board, corpora, chain(main_tables(board), detail_tables(board) if self._details else ()))
        for words, figure in detail_figures(board) if self._details else ():
            section.figures[self._name(board, [*corpora, *words])] = figure

    def _fill(self, section: Section, board: Board, corpora: list[str], tables: Iterable[Table]) -> None:
        self.sections.append(section)
        for table in tables:
            name = self._name(board, [*corpora, *table.words])
            section.tables[name] = table
            if table.figure:
                section.figures[name] = table.figure

    def _name(self, board: Board, words: Sequence[str]) -> str:
        """Such as `stage3-emodb-confusion-base40`, with the split if the experiment has several. Safe on any system."""
        if len(board.experiment["split"]) > 1:
            words = [board.setting.split, *words]
        stem = "-".join(map(_as_file_word, [board.setting.experiment, *words]))
        name = next(name for name in chain([stem], (f"{stem}-{copy}" for copy in count(2))) if name not in self._taken)
        self._taken.add(name)
        return name

    def _drop_excess_figures(self) -> None:
        turns = {name: turn for section in self.sections for turn, name in enumerate(section.figures)}
        kept = set(sorted(turns, key=lambda name: turns[name])[:MOST_FIGURES])
        for section in self.sections:
            section.figures = {name: figure for name, figure in section.figures.items() if name in kept}


def _as_file_word(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:36] or "_"
