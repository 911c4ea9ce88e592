"""An experiment across its corpora: mean ranks, and train by test matrices of corpora."""

import pandas as pd
from rich.console import Console

from serbench.errors import count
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
    out.print(f"Mean rank over {count(series.cell_count, 'cell')}", style="dim")
    shown, name = ranks.head(MOST_ROWS), series.metric.title
    columns = [("mean rank", ["-" if pd.isna(rank) else f"{rank:.2f}" for rank in shown["mean_rank"]])]
    if series.tested_both_ways:
        within, across = zip(*map(series.within_and_across, shown.index), strict=True)
        columns += [(f"{name} within", list(map(fraction, within))), (f"{name} across", list(map(fraction, across)))]
    else:
        columns.append((f"mean {name}", list(map(fraction, shown["mean_score"]))))
    print_paged(out, "entry", entry_names(ranks.index)[:MOST_ROWS], columns)
    if len(ranks) > MOST_ROWS:
        out.print(f"and {len(ranks) - MOST_ROWS:,} more in tables/", style="dim")
    for entry, test in series.leading(MOST_MATRICES) if series.is_matrix else ():
        matrix = series.matrix(entry, test)
        out.print()
        out.print(
            text(
                f"{name}: {entry[0]}, {entry[1]}"
                + f", {entry[2]} -> {test}" * ({entry[2], *series.boards[0].tests} != {"clean"}),
                "dim",
            )
        )
        print_paged(
            out, "train \\ test", list(matrix.index), [(test, list(map(fraction, own))) for test, own in matrix.items()]
        )
    for warning in series.warnings if series.is_matrix else ():
        out.print(text(warning, "yellow"))
    if series.is_matrix and pd.notna(chance := series.boards[0].chance):
        out.print(
            f"A UAR by chance is {chance:.3f}. The report has each pair's leaderboard and intervals.", style="dim"
        )
    out.print()
