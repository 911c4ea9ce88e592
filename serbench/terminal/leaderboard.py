"""A run's results: a leaderboard per experiment and corpus, then what failed or was left out."""

from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table

from serbench.errors import count
from serbench.results.boards import ENTRY, SYSTEM, Board
from serbench.results.columns import RECORD, REPORT, SCORES
from serbench.results.results import Results
from serbench.terminal.agreement import print_agreement
from serbench.terminal.console import names, numbers, table, text
from serbench.terminal.matrices import print_matrices
from serbench.terminal.notices import print_notices
from serbench.terminal.series import print_series

MOST_ROWS = 30
MOST_REASONS = 10
_BESIDE = {"uar": "UAR", "accuracy": "acc.", "precision": "prec.", "f1": "F1"}


def print_results(out: Console, results: Results, report_folder: Path | None = None) -> None:
    for series in results.series:
        for board in () if series.is_matrix else series.boards:
            _print_board(out, board)
        print_series(out, series)
    if any(board.ranking["tied"].any() for series in results.series if not series.is_matrix for board in series.boards):
        out.print("= cannot be told apart from the leader (paired over speakers, corrected)", style="dim")
    print_notices(out, results.notices, rest=RECORD)
    _print_failures(out, results.scores)
    work, seconds = results.record["work"], sum(results.record["timings"].values())
    cached = work["fits"] - work["fits_run"]
    out.print(
        f"{count(len(results.scores), 'cell')} in {seconds:.1f} s; {cached:,} of {work['fits']:,} fits were cached."
    )
    out.print(text(f"Results: {_near((report_folder or results.folder) / REPORT)}"), soft_wrap=True)


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _print_board(out: Console, board: Board) -> None:
    entries = board.ranking.index
    # With training sets to show as well, what all the entries share moves up, to leave room.
    columns = (
        SYSTEM
        if list(entries.unique("train")) == ["clean"]
        else [key for key in ENTRY if len(entries.unique(key)) > 1] or ["train"]
    )
    shared = [entries.unique(key)[0] for key in ENTRY if key not in columns and columns is not SYSTEM]
    out.print(text(board.title, "bold cyan"))
    for fact in [*board.facts, *[f"All with {', '.join(shared)}"] * bool(shared)]:
        out.print(text(fact, "dim"))
    for caution in board.cautions:
        out.print(text(caution, "yellow"))
    # A sweep over one system's training sets is shown whole in its matrix, so its leaderboard keeps to the top.
    rows = 3 if columns == ["train"] and len(entries) > 10 else MOST_ROWS
    out.print(_ranking(board, columns, rows))
    if len(entries) > rows:
        out.print(f"and {len(entries) - rows:,} more in tables/", style="dim")
    for warning in board.warnings:
        out.print(text(warning, "yellow"))
    tuned = board.cells[board.cells["tuned"] != ""].drop_duplicates(ENTRY).head(MOST_REASONS)
    for cell in tuned.to_dict("records"):
        out.print(text(f"{', '.join(cell[column] for column in columns)} chose {cell['tuned']}", "dim"))
    print_matrices(out, board)
    print_agreement(out, board)
    out.print()


def _ranking(board: Board, columns: list[str], rows: int) -> Table:
    beside = [name for name in _BESIDE if name != board.metric.name][:3]
    headings = [board.metric.title, "95% interval", *map(_BESIDE.get, beside)]
    grid = table(numbers("#"), *map(names, columns), *map(numbers, map(str, headings)))
    for row in board.ranking.head(rows).reset_index().to_dict("records"):
        labels = [text(row[column]) for column in columns]
        if pd.isna(row["score"]):
            grid.add_row("-", *labels, "failed", style="red")
        else:
            grid.add_row(_rank(row), *labels, *_scores(row, beside), style="bold" if row["rank"] == 1 else "")
    if pd.notna(board.chance):
        blanks = len(columns) - 1 + headings.index("UAR")
        grid.add_row("", "chance", *[""] * blanks, f"{board.chance:.3f}", style="dim")
    return grid


def _rank(row: dict[str, Any]) -> str:
    return f"{'=' if row['tied'] is True else ''}{row['rank']:.0f}"


def _scores(row: dict[str, Any], beside: list[str]) -> list[str]:
    spread = "no interval" if pd.isna(row["score_low"]) else f"{row['score_low']:.3f}-{row['score_high']:.3f}"
    return [f"{row['score']:.3f}", spread, *(f"{row[column]:.3f}" for column in beside)]


def _print_failures(out: Console, scores: pd.DataFrame) -> None:
    reasons = scores["reason"][scores["status"] == "failed"].value_counts(sort=False)
    for reason, cells in reasons.head(MOST_REASONS).items():
        out.print(text(f"Failed ({count(cells, 'cell')}): {reason}", "red"), soft_wrap=True)
    if len(reasons) > MOST_REASONS:
        out.print(text(f"and {count(len(reasons) - MOST_REASONS, 'more reason')} in {SCORES}", "red"))
