"""What `serbench compare` prints."""

import pandas as pd
from rich.console import Console

from serbench.notices import Notices
from serbench.results.boards import corpus_title
from serbench.results.metrics import METRICS
from serbench.results.statistics import ALPHA
from serbench.terminal.console import fraction, names, numbers, p_value, table, text
from serbench.terminal.notices import print_notices

MOST_ROWS = 30


def print_differences(out: Console, differences: pd.DataFrame) -> None:
    for _, rows in differences.groupby(["experiment", "split", "train_corpus", "test_corpus"], sort=False):
        first = rows.iloc[0]
        corpora = corpus_title(
            " -> ".join(dict.fromkeys([first["train_corpus"], first["test_corpus"]])), first["synthetic"]
        )
        out.print(text(f"{first['experiment']}: {corpora}", "bold cyan"))
        setting = f"{METRICS[first['metric']].title}, {first['split']}"
        out.print(text(setting + ", speakers shared with training" * bool(first["speakers_shared"]), "dim"))
        grid = table(names("entry"), *map(numbers, ("first", "second", "change", "95% interval", "p")))
        for row in rows.head(MOST_ROWS).to_dict("records"):
            name = " vs ".join(dict.fromkeys([row["first"], row["second"]])) + f" on {row['test']}" * (
                row["test"] != "clean"
            )
            spread = "no interval" if pd.isna(row["low"]) else f"{row['low']:+.3f} to {row['high']:+.3f}"
            paired = (
                [f"{row['difference']:+.3f}", spread, p_value(row["p_corrected"])]
                if row["status"] == "ok"
                else ["-", row["status"]]
            )
            style = "bold" if row["p_corrected"] < ALPHA else ""
            grid.add_row(text(name), fraction(row["first_score"]), fraction(row["second_score"]), *paired, style=style)
        out.print(grid)
        if len(rows) > MOST_ROWS:
            out.print(f"and {len(rows) - MOST_ROWS:,} more, which --out writes", style="dim")
        out.print()
    tested = differences["p_corrected"].dropna()
    if len(tested):
        changed = int((tested < ALPHA).sum())
        out.print(f"{changed:,} of {len(tested):,} changes are significant (paired over speakers; p corrected).")
    if len(tested) < len(differences):
        out.print(f"{len(differences) - len(tested):,} of {len(differences):,} could not be tested.", style="yellow")
    print_notices(out, Notices.from_record(differences.attrs))
