"""What a run's report holds, in order, and the name of each table's and figure's file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count

from serbench.errors import count as counted
from serbench.reporting.board_sheets import board_sheets, response_figures
from serbench.reporting.figures import Figure, HeatMap
from serbench.reporting.sheets import Sheet
from serbench.results.boards import Board, corpus_title
from serbench.results.results import Results
from serbench.results.series import Series

MOST_MATRICES = 6
# Drawing is the slow part of a report, so a large run gets each section's first figures. Its tables are all written.
MOST_FIGURES = 36


@dataclass(eq=False)
class Section:
    """A leaderboard's tables and figures by file name, or those that span an experiment's corpora."""

    title: str
    facts: list[str]
    cautions: list[str]
    sheets: dict[str, Sheet] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)


class Outline:
    def __init__(self, results: Results) -> None:
        self.sections: list[Section] = []
        self._benchmark = results.record["benchmark"]
        self._taken: set[str] = set()
        for series in results.series:
            if len(series.boards) > 1:
                self._add_series(series)
            for board in series.boards:
                self._add_board(board)
        wanted = [(turn, section, name) for section in self.sections for turn, name in enumerate(section.figures)]
        for _, section, name in sorted(wanted, key=lambda figure: figure[0])[MOST_FIGURES:]:
            del section.figures[name]

    def _add_series(self, series: Series) -> None:
        section = Section(series.title, series.facts, series.boards[0].cautions)
        self._fill(section, series.boards[0], [], _series_sheets(series))

    def _add_board(self, board: Board) -> None:
        section = Section(board.title, board.facts, [*board.cautions, *board.warnings])
        corpora = list(dict.fromkeys([board.first["train_corpus"], board.first["test_corpus"]]))
        self._fill(section, board, corpora, board_sheets(board, self._benchmark))
        for words, figure in response_figures(board):
            section.figures[self._name(board, [*corpora, *words])] = figure

    def _fill(self, section: Section, board: Board, corpora: list[str], sheets: Iterator[Sheet]) -> None:
        self.sections.append(section)
        for sheet in sheets:
            section.sheets[name := self._name(board, [*corpora, *sheet.words])] = sheet
            if sheet.figure:
                section.figures[name] = sheet.figure

    def _name(self, board: Board, words: list[str]) -> str:
        """Such as `stage3-emodb-confusion-base40`, with the split if the experiment has several. Safe on any system."""
        experiment = board.first["experiment"]
        split = [board.first["split"]] * (len(self._benchmark["experiments"][experiment]["split"]) > 1)
        stem = "-".join(
            re.sub(r"[^a-z0-9]+", "_", word.lower()).strip("_")[:36] or "_" for word in [experiment, *split, *words]
        )
        name = next(name for name in chain([stem], (f"{stem}-{copy}" for copy in count(2))) if name not in self._taken)
        self._taken.add(name)
        return name


def _series_sheets(series: Series) -> Iterator[Sheet]:
    metric = series.metric
    yield Sheet(
        ("mean_rank",),
        f"Mean rank over {counted(series.cell_count, 'cell')}",
        series.mean_ranks.rename(columns={"mean_score": f"mean_{metric.name}"}),
        formats={"mean_rank": "{:.2f}"},
    )
    for entry, test in series.leading(MOST_MATRICES) if series.is_matrix else ():
        title = f"Across corpora, {metric.title}: {entry[0]}, {entry[1]}, {entry[2]} -> {test}"
        matrix, caption = series.matrix(entry, test), corpus_title(series.first["experiment"], series.synthetic)
        figure = HeatMap.of(f"{caption}\n{title}", matrix, ("Training corpus", "Test corpus"), "{:.2f}", (0, 1))
        yield Sheet(("cross_corpus", entry[0], entry[1], test), title, matrix, heat=(0, 1), figure=figure)
