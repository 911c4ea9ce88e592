"""What a run's report holds, in order, and the name of each table's and figure's file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from serbench.reporting import wording
from serbench.reporting.board_details import detail_figures, detail_tables
from serbench.reporting.board_tables import main_tables
from serbench.reporting.corpus_tables import corpus_tables
from serbench.reporting.figures import Figure
from serbench.reporting.summary_table import summary_table, verdict
from serbench.reporting.table import Table
from serbench.results.boards import Board
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.results import Results
from serbench.results.summary import Summary


@dataclass(eq=False)
class Section:
    """Tables and figures by file name: a summary, a leaderboard's, or those that span an experiment's corpora.

    `cautions` say why its scores are ranked apart, and `handicaps` what holds them down. `parts` has the names by the
    heading that they are folded under, which is empty for those in view.
    """

    title: str
    boards: Sequence[Board]
    facts: list[str]
    handicaps: list[str]
    verdict: str = ""
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def cautions(self) -> list[str]:
        return wording.cautions(self.boards[0])

    @property
    def anchor(self) -> str:
        """The name of its first table."""
        return next(iter(self.tables))


class Outline:
    """Without `details`, it has only what the terminal shows: no leaderboards where a summary has several corpora."""

    def __init__(self, results: Results, details: bool) -> None:
        self.results = results.for_people()
        self.summaries: list[Section] = []
        self.sections: list[Section] = []
        self.section_of: dict[Board | CorpusComparison, Section] = {}
        self._details = details
        self._taken: set[str] = set()
        for comparison in self.results.comparisons:
            self._add_summary(comparison)
            if len(comparison.boards) > 1:
                self._add_comparison(comparison)
            for board in comparison.boards if details or len(comparison.boards) == 1 else ():
                self._add_board(board)

    def _add_summary(self, comparison: CorpusComparison) -> None:
        first, summary = comparison.boards[0], Summary(comparison)
        is_first = all(each.boards[0].setting.experiment != first.setting.experiment for each in self.summaries)
        title = first.setting.experiment
        if len(first.experiment["split"]) > 1:
            title += f", {first.setting.split}"
        has_own_section = len(comparison.boards) == 1 and not self._details
        handicaps = [] if has_own_section else wording.comparison_handicaps(comparison)
        section = Section(title, comparison.boards, [], handicaps, verdict(summary))
        section.tables[self._name(first, ["summary"], with_split=not is_first)] = summary_table(summary)
        self.summaries.append(section)

    def _add_comparison(self, comparison: CorpusComparison) -> None:
        title = f"{comparison.boards[0].setting.experiment}: across corpora"
        handicaps = wording.comparison_handicaps(comparison) if self._details else []
        section = self.section_of[comparison] = Section(
            title, comparison.boards, wording.comparison_facts(comparison), handicaps
        )
        self._fill(section, [], corpus_tables(comparison))

    def _add_board(self, board: Board) -> None:
        section = self.section_of[board] = Section(
            wording.board_title(board), [board], wording.board_facts(board), wording.handicaps(board)
        )
        train, test = board.setting.train_corpus, board.setting.test_corpus
        corpora = [test] if train == board.tested_corpus else [train, test]
        self._fill(section, corpora, chain(main_tables(board), detail_tables(board) if self._details else ()))
        for words, part, figure in detail_figures(board) if self._details else ():
            name = self._name(board, [*corpora, *words])
            section.figures[name] = figure
            section.parts[part].append(name)

    def _fill(self, section: Section, corpora: list[str], tables: Iterable[Table]) -> None:
        self.sections.append(section)
        for table in tables:
            name = self._name(section.boards[0], [*corpora, *table.words])
            section.parts[(table.part or table.title) if section.tables else ""].append(name)
            section.tables[name] = table
            if table.figure:
                section.figures[name] = table.figure

    def _name(self, board: Board, words: Sequence[str], with_split: bool = True) -> str:
        """Such as `stage3-emodb-confusion-base40`, with the split if the experiment has several. Safe on any system."""
        if with_split and len(board.experiment["split"]) > 1:
            words = [board.setting.split, *words]
        stem = "-".join(map(_as_file_word, [board.setting.experiment, *words]))
        name = next(name for name in chain([stem], (f"{stem}-{copy}" for copy in count(2))) if name not in self._taken)
        self._taken.add(name)
        return name


def _as_file_word(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:36] or "_"
