"""The tables and figures of one leaderboard that only the report has."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from serbench.reporting.columns import shared_by
from serbench.reporting.ensemble_study import agreement_tables, score_curves
from serbench.reporting.figures import Figures, Heat, HeatMap, Scatter
from serbench.reporting.reviewers_tables import reviewers_tables
from serbench.reporting.table import Table, counts, intervals, labels, numbers, p_values, verdicts
from serbench.reporting.wording import breakdown_notes, capitalised, entry_name, figure_title, marked_name, marks
from serbench.results.answers import rows_of_cells
from serbench.results.boards import Board
from serbench.results.breakdowns import Breakdown
from serbench.results.columns import PREDICTIONS
from serbench.results.entries import mean_of, short_names
from serbench.results.names import without_folders

MOST_DRAWN_CLASSES = 30
MOST_BROKEN_DOWN = 3
MOST_POINTS = 1500


def detail_tables(board: Board) -> Iterator[Table]:
    yield from reviewers_tables(board)
    for test in board.tests:
        if not (shares := board.confusion(board.entries[0], test)).empty:
            yield _confusion(board, test, shares)
    if breakdowns := board.breakdowns(MOST_BROKEN_DOWN):
        for column in breakdowns.usual_columns:
            yield _breakdown(board, column, breakdowns.in_full(column))
    yield from agreement_tables(board)


def detail_figures(board: Board) -> Figures:
    if board.task.kind == "ratings":
        yield from _scatter_plots(board)
    yield from score_curves(board)


def _leader_title(board: Board, test: str) -> str:
    return f"{figure_title(board)}, tested on {test}\n{marked_name(board, board.entries[0])}"


def _confusion(board: Board, test: str, shares: pd.DataFrame) -> Table:
    heat = Heat(("True", "Predicted"), "share of the true label's clips", chance=1 / len(shares))
    is_drawn = len(shares) <= MOST_DRAWN_CLASSES
    columns = [numbers(str(name), values, form="{:.2f}") for name, values in shares.items()]
    return Table(
        ("confusion", test),
        f"The confusions of {marked_name(board, board.entries[0])} on {test}",
        [labels(shares.index.name, shares.index), *columns],
        notes=[] if is_drawn else [f"It has no figure, for having over {MOST_DRAWN_CLASSES} classes."],
        heat=heat,
        figure=HeatMap.of(_leader_title(board, test), shares, heat, "{:.2f}") if is_drawn else None,
        part="Confusion matrices",
    )


def _breakdown(board: Board, column: str, breakdown: Breakdown) -> Table:
    rows, metric = breakdown.table, breakdown.metric
    low, high = f"{metric.name}_low", f"{metric.name}_high"
    entries = (board.ranked or board.ran)[:MOST_BROKEN_DOWN]
    doubts = {name: marks(board, entry) for name, entry in zip(short_names(entries), entries, strict=True)}
    return Table(
        ("by", column),
        f"{capitalised(metric.title)} by {column}",
        [
            labels("entry", rows["entry"], "system", is_shown=len(entries) > 1),
            labels(column, without_folders(rows["group"])),
            labels("note", rows["entry"].map(doubts), is_shown=any(doubts.values())),
            counts("speakers", rows["speakers"]),
            counts("clips", rows["clips"]),
            numbers(metric.name, rows[metric.name], metric.title),
            intervals((low, high), rows[low], rows[high]),
            p_values("p_gap", rows["p_gap"]),
            verdicts("real", rows["real"], "can be told from zero"),
        ],
        shared_by(entries) if len(entries) > 1 else f"For {entry_name(entries[0])}.",
        breakdown_notes(breakdown),
        part="Breakdowns of the leading systems",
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
        figure = Scatter(title, rating, truth.values[shown, 0].tolist(), predicted[shown, 0].tolist())
        yield ("scatter", rating), "Predicted against true ratings", figure
