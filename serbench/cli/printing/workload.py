"""What `serbench plan` prints."""

import math

from rich.console import Console
from rich.filesize import decimal

from serbench.cli.printing.notices import print_notices
from serbench.errors import count
from serbench.reporting.table import Table, counts, labels
from serbench.reporting.terminal import print_table, text
from serbench.reporting.wording import corpus_title
from serbench.studies.workload import Workload

_COUNTS = {"copies": "copies", "patterns": "training examples", "patterns_per_fold": "per fold", "cells": "cells"}


def print_workload(out: Console, workload: Workload) -> None:
    for _, rows in workload.training_sets.groupby(["experiment", "split", "corpus"], sort=False):
        first = rows.iloc[0]
        out.print(text(f"{first['experiment']}: {corpus_title(first['corpus'], first['synthetic'])}", "bold cyan"))
        sizes = (count(first[f"{noun}s"], noun) for noun in ("fold", "clip", "speaker"))
        title = ", ".join([first["split"], *sizes, first["target"]])
        columns = [labels("train", rows["train"]), *(counts(key, rows[key], name) for key, name in _COUNTS.items())]
        print_table(out, Table(("training_sets",), title, columns, terminal_rows=len(rows)))
        out.print()
    print_notices(out, workload.notices)
    for warning in workload.warnings:
        out.print(text(f"Warning: {warning}", "red"))
    in_all = [workload.extractions, workload.fits]
    to_do = [workload.extractions_to_run, workload.fits_to_run]
    columns = [
        labels(count(workload.cells, "cell"), ["feature extractions", "fits"]),
        counts("in all", in_all),
        counts("cached", (total - left for total, left in zip(in_all, to_do, strict=True))),
        counts("to do", to_do),
    ]
    print_table(out, Table(("work",), "", columns))
    if workload.extractions_to_run or workload.fits_to_run:
        out.print(text(_estimate(workload)), soft_wrap=True)


def _estimate(workload: Workload) -> str:
    size = decimal(round(workload.bytes))
    sentence = f"Roughly {_time(workload.seconds)} on this machine's processor, and {size} of features."
    if workload.untimed:
        sentence += f" That leaves out the fits of {', '.join(workload.untimed)}, with no stated cost."
    return sentence


def _time(seconds: float) -> str:
    if seconds > 5400:
        return f"{seconds / 3600:.1f} hours"
    return f"{seconds / 60:.0f} minutes" if seconds > 100 else count(math.ceil(seconds), "second")
