"""How pairs of classifiers share their mistakes."""

import pandas as pd
from rich.console import Console

from serbench.results.boards import Board
from serbench.terminal.console import print_paged, text

MOST_PAIRS = 6
MOST_TABLES = 2
_HEADINGS = {
    "both_right": "both",
    "only_first_right": "only A",
    "only_second_right": "only B",
    "both_wrong": "neither",
    "first_runner_up": "A next",
    "second_runner_up": "B next",
}


def print_agreement(out: Console, board: Board) -> None:
    if board.agreement.empty:
        return
    for (features, train, test), rows in list(board.agreement.groupby(["features", "train", "test"], sort=False))[
        :MOST_TABLES
    ]:
        pairs = rows.groupby(["first", "second"], sort=False)[list(_HEADINGS)].mean().head(MOST_PAIRS)
        columns = [
            (name, ["-" if pd.isna(share) else f"{100 * share:.1f}" for share in pairs[key]])
            for key, name in _HEADINGS.items()
        ]
        out.print()
        out.print(text(f"Who is right (%): {features}" + f", {train} -> {test}" * ({train, test} != {"clean"}), "dim"))
        print_paged(out, "A and B", [" and ".join(pair) for pair in pairs.index], columns)
    out.print("next: the share of its mistakes in which the truth was its runner-up", style="dim")
