"""The tables and figures of one leaderboard that only the report has."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from serbench.reporting.figures import Figure, HeatMap, Panel, ResponseCurves, Scatter
from serbench.reporting.table import Table, counts, intervals, labels, numbers, p_values, verdicts
from serbench.reporting.wording import breakdown_notes, capitalised, figure_title, marks, system_name
from serbench.results.agreement import responses
from serbench.results.answers import rows_of_cells
from serbench.results.boards import Board
from serbench.results.breakdowns import Breakdown
from serbench.results.columns import PREDICTIONS
from serbench.results.entries import mean_of

MOST_TESTS = 12
MOST_DRAWN_CLASSES = 30
MOST_BROKEN_DOWN = 3
MOST_CLIPS = 40
MOST_POINTS = 1500

Figures = Iterator[tuple[tuple[str, ...], Figure]]
"""Each with the words of its file's name."""


def detail_tables(board: Board) -> Iterator[Table]:
    for test in board.tests[:MOST_TESTS]:
        if not (shares := board.confusion(board.entries[0], test)).empty:
            yield _confusion(board, test, shares)
    if breakdowns := board.breakdowns(MOST_BROKEN_DOWN):
        for column in breakdowns.usual_columns:
            yield _breakdown(column, breakdowns.in_full(column))


def detail_figures(board: Board) -> Figures:
    if board.task.kind == "ratings":
        yield from _scatter_plots(board)
    yield from _response_curves(board)


def _leader_title(board: Board, test: str) -> str:
    leader = board.entries[0]
    words = [system_name(leader), leader.train and f"trained on {leader.train}", marks(board, leader)]
    return f"{figure_title(board)}, tested on {test}\n{', '.join(filter(None, words))}"


def _confusion(board: Board, test: str, shares: pd.DataFrame) -> Table:
    figure = None
    if len(shares) <= MOST_DRAWN_CLASSES:
        figure = HeatMap.of(_leader_title(board, test), shares, ("True", "Predicted"), "{:.2f}", (0, 1))
    columns = [numbers(str(name), values, form="{:.2f}") for name, values in shares.items()]
    return Table(
        ("confusion", test),
        f"The confusions of {system_name(board.entries[0])} on {test}",
        [labels(shares.index.name, shares.index), *columns],
        heat=(0, 1),
        figure=figure,
    )


def _breakdown(column: str, breakdown: Breakdown) -> Table:
    rows, metric = breakdown.table, breakdown.metric
    low, high = f"{metric.name}_low", f"{metric.name}_high"
    is_of_several = rows["entry"].nunique() > 1
    return Table(
        ("by", column),
        f"{capitalised(metric.title)} by {column}",
        [
            labels("entry", rows["entry"], is_shown=is_of_several),
            labels(column, rows["group"]),
            counts("speakers", rows["speakers"]),
            counts("clips", rows["clips"]),
            numbers(metric.name, rows[metric.name], metric.title),
            intervals((low, high), rows[low], rows[high]),
            p_values("p_gap", rows["p_gap"]),
            verdicts("real", rows["real"], "can be told from zero"),
        ],
        "" if is_of_several or rows.empty else f"For {rows['entry'].iloc[0]}.",
        breakdown_notes(breakdown),
    )


def _scatter_plots(board: Board) -> Figures:
    """The leader's, for each rating in the first test condition."""
    for rating in board.task.targets if board.ran else ():
        test = board.cells_of(board.entries[0])[0]["test"]
        cells = board.cells_of(board.entries[0], test=test, target=rating)
        rows = rows_of_cells(board.run.folder / PREDICTIONS, [cell["number"] for cell in cells])
        truth, predicted = board.task.restored(rows)
        shown = np.random.default_rng(0).permutation(len(predicted))[:MOST_POINTS]
        score = f"{board.metric.title} {mean_of(cells):.3f}"
        sample = f", {len(shown):,} of {len(predicted):,} predictions" if len(shown) < len(predicted) else ""
        title = f"{_leader_title(board, test)}\n{score}{sample}"
        yield ("scatter", rating), Scatter(title, rating, truth.values[shown, 0].tolist(), predicted[shown, 0].tolist())


def _response_curves(board: Board) -> Figures:
    """For the board's first setting: a figure per class, of its clips in the first fold that has any."""
    for alike, by_name in islice(responses(board), 1):
        answers = next(iter(by_name.values())).answers
        for truth in np.unique(answers.truth)[:MOST_TESTS]:
            name, rows = answers.names[truth], np.flatnonzero(answers.truth == truth)
            shown = rows[answers.fold[rows] == answers.fold[rows].min()][:MOST_CLIPS]
            panels = []
            for classifier, its in by_name.items():
                scores = dict(zip(answers.names, its.scores[shown].T.tolist(), strict=True))
                panels.append(Panel(classifier, scores, (~its.is_right[shown]).tolist()))
            subject = f"{alike.features}, {alike.train} -> {alike.test}: clips of {name} in one fold".lstrip(", ")
            yield ("responses", name), ResponseCurves(f"{figure_title(board)}\n{subject}", name, panels)
