"""A run's results: a leaderboard per experiment and corpus, then what failed or was left out."""

import pandas as pd
from rich.console import Console
from rich.table import Table

from serbench.errors import count
from serbench.results.boards import ENTRY, Board
from serbench.results.columns import RECORD, SCORES
from serbench.results.results import Results
from serbench.terminal.agreement import print_agreement
from serbench.terminal.console import names, numbers, table, text
from serbench.terminal.matrices import print_matrices
from serbench.terminal.notices import print_notices

MOST_ROWS = 30
MOST_REASONS = 10
_SCORES = {"uar": "UAR", "accuracy": "acc.", "precision": "prec.", "f1": "F1"}


def print_results(out: Console, results: Results) -> None:
    for board in results.boards:
        _print_heading(out, board)
        rows = _rows_to_show(board)
        out.print(_ranking(board, rows))
        if (hidden := len(board.ranking) - rows) > 0:
            out.print(f"and {hidden:,} more in tables/", style="dim")
        print_matrices(out, board)
        print_agreement(out, board)
        out.print()
    print_notices(out, results.notices, rest=RECORD)
    _print_failures(out, results.scores)
    work, seconds = results.record["work"], sum(results.record["timings"].values())
    cached = work["fits"] - work["fits_run"]
    out.print(
        f"{count(len(results.scores), 'cell')} in {seconds:.1f} s; {cached:,} of {work['fits']:,} fits were cached."
    )
    out.print(text(f"Results: {results.folder}"), soft_wrap=True)


def _rows_to_show(board: Board) -> int:
    """A sweep over one system's training sets is shown whole in its matrix, so its leaderboard keeps to the top."""
    sweep = len(board.ranking.index.droplevel("train").unique()) == 1 and len(board.ranking) > 10
    return 3 if sweep else MOST_ROWS


def _print_heading(out: Console, board: Board) -> None:
    first, ran = board.first, board.cells.dropna(subset="uar")
    out.print(text(board.title, "bold cyan"))
    facts = [first["split"], *([] if first["speakers_shared"] else ["unseen speakers"])]
    if len(ran):
        facts += [count(ran["n"].iloc[0], "clip"), f"{round(1 / ran['chance'].iloc[0])} emotions"]
    out.print(text(", ".join(facts), "dim"))
    if len(board.tests) > 1:
        out.print(f"Mean over {len(board.tests)} test conditions", style="dim")
    elif board.tests != ["clean"]:
        levels = board.cells["snr_db"].nunique()
        out.print(text(f"Tested on {board.tests[0]}" + (f", mean over {levels} SNR levels" * (levels > 1)), "dim"))
    if first["speakers_shared"]:
        out.print(text("Speakers shared by training and test: not comparable with unseen speakers.", "yellow"))


def _ranking(board: Board, rows: int) -> Table:
    entry = ENTRY if set(board.cells["train"]) != {"clean"} else ENTRY[:2]
    grid = table(numbers("#"), *map(names, entry), *map(numbers, _SCORES.values()))
    for row in board.ranking.head(rows).reset_index().to_dict("records"):
        labels = [text(row[column]) for column in entry]
        if pd.isna(row["uar"]):
            grid.add_row("-", *labels, "failed", style="red")
        else:
            scores = (f"{row[column]:.3f}" for column in _SCORES)
            grid.add_row(f"{row['rank']:.0f}", *labels, *scores, style="bold" if row["rank"] == 1 else "")
    if pd.notna(chance := board.cells["chance"].max()):
        grid.add_row("", "chance", *[""] * (len(entry) - 1), f"{chance:.3f}", style="dim")
    return grid


def _print_failures(out: Console, scores: pd.DataFrame) -> None:
    reasons = scores["reason"][scores["status"] == "failed"].value_counts(sort=False)
    for reason, cells in reasons.head(MOST_REASONS).items():
        out.print(text(f"Failed ({count(cells, 'cell')}): {reason}", "red"), soft_wrap=True)
    if len(reasons) > MOST_REASONS:
        out.print(text(f"and {count(len(reasons) - MOST_REASONS, 'more reason')} in {SCORES}", "red"))
