"""An experiment across its corpora: mean ranks, and train by test matrices of corpora."""

import pandas as pd
from rich.console import Console

from serbench.results.boards import entry_names
from serbench.results.series import Series
from serbench.terminal.console import fraction, print_paged, text

MOST_ROWS = 10
MOST_MATRICES = 4


def print_series(out: Console, series: Series) -> None:
    ranks = series.mean_ranks
    if len(series.boards) == 1 or (len(ranks) == 1 and not series.is_matrix):
        return
    out.print(text(series.title, "bold cyan"))
    for fact in series.facts:
        out.print(text(fact, "dim"))
    for caution in series.boards[0].cautions:
        out.print(text(caution, "yellow"))
    out.print(
        f"Mean rank over the {ranks['cells'].iloc[0]:,} of {series.cell_count:,} cells that every entry completed",
        style="dim",
    )
    shown = ranks.head(MOST_ROWS)
    columns = [("mean rank", ["-" if pd.isna(rank) else f"{rank:.2f}" for rank in shown["mean_rank"]])]
    if series.is_matrix:
        within, across = zip(*map(series.within_and_across, shown.index), strict=True)
        columns += [("UAR within", list(map(fraction, within))), ("UAR across", list(map(fraction, across)))]
    else:
        columns.append(("mean UAR", list(map(fraction, shown["mean_uar"]))))
    print_paged(out, "entry", entry_names(ranks.index)[:MOST_ROWS], columns)
    if len(ranks) > MOST_ROWS:
        out.print(f"and {len(ranks) - MOST_ROWS:,} more in tables/", style="dim")
    for entry, test in series.leading(MOST_MATRICES) if series.is_matrix else ():
        matrix = series.matrix(entry, test)
        out.print()
        out.print(
            text(
                f"UAR: {entry[0]}, {entry[1]}"
                + f", {entry[2]} -> {test}" * ({entry[2], *series.boards[0].tests} != {"clean"}),
                "dim",
            )
        )
        print_paged(
            out, "train \\ test", list(matrix.index), [(name, list(map(fraction, own))) for name, own in matrix.items()]
        )
    if series.is_matrix and pd.notna(chance := series.boards[0].chance):
        out.print(f"Chance is {chance:.3f}. The report has each pair's leaderboard and intervals.", style="dim")
    out.print()
