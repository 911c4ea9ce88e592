"""What `serbench plan` prints."""

from rich.console import Console

from serbench.errors import count
from serbench.results.boards import corpus_title
from serbench.running.workload import Workload
from serbench.terminal.console import names, numbers, table, text
from serbench.terminal.notices import print_notices

_COUNTS = {"copies": "copies", "patterns": "training patterns", "patterns_per_fold": "per fold", "cells": "cells"}


def print_workload(out: Console, workload: Workload) -> None:
    for _, rows in workload.training_sets.groupby(["experiment", "split", "corpus"], sort=False):
        first = rows.iloc[0]
        out.print(text(f"{first['experiment']}: {corpus_title(first['corpus'], first['synthetic'])}", "bold cyan"))
        sizes = (count(first[f"{noun}s"], noun) for noun in ("fold", "clip", "speaker", "emotion"))
        out.print(text(", ".join([first["split"], *sizes]), "dim"))
        grid = table(names("train"), *map(numbers, _COUNTS.values()))
        for row in rows.to_dict("records"):
            grid.add_row(text(row["train"]), *(f"{row[column]:,}" for column in _COUNTS))
        out.print(grid)
        out.print()
    print_notices(out, workload.notices)
    for warning in workload.warnings:
        out.print(text(f"Warning: {warning}", "red"))
    totals = table(names(count(workload.cells, "cell")), numbers("in all"), numbers("cached"), numbers("to do"))
    for name, total, to_do in (
        ("feature extractions", workload.extractions, workload.extractions_to_run),
        ("fits", workload.fits, workload.fits_to_run),
    ):
        totals.add_row(name, f"{total:,}", f"{total - to_do:,}", f"{to_do:,}")
    out.print(totals)
