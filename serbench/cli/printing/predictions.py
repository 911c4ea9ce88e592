"""What `serbench train` and `serbench predict` print."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from serbench.cli.printing.notices import print_notices
from serbench.errors import count
from serbench.notices import Notices
from serbench.reporting.table import Table, labels, numbers
from serbench.reporting.terminal import print_table, text
from serbench.reporting.wording import corpus_title
from serbench.tasks.kinds import METRICS, task_of
from serbench.tasks.stored import SCORE_PREFIX


def print_trained(out: Console, about: dict[str, Any], path: Path) -> None:
    corpora = corpus_title(", ".join(about["corpora"]), about["synthetic"])
    tuned = f" (chose {about['tuned']})" if about["tuned"] else ""
    print_notices(out, Notices.from_record(about))
    out.print(text(f"{about['experiment']}: {about['system']}{tuned}", "bold cyan"))
    trained = f"Trained on {count(about['clips'], 'clip')} of {corpora}, {about['train']}"
    if not about["train"]:
        trained = f"It needs no training, and answers as it did on {corpora}"
    if about["score_in_run"] is None:
        out.print(text(f"{trained}. It has no score."))
    else:
        out.print(text(f"{trained}; {METRICS[about['metric']].title} {about['score_in_run']:.3f} in the run."))
    task, names = task_of(about["target"]), about["emotions"]
    listed = "" if tuple(names) == task.targets else f": {', '.join(names)}"
    out.print(text(f"It predicts {task.described(len(names))}{listed}."))
    out.print(text(f"Wrote {path}. Next: serbench predict {path} AUDIO"), soft_wrap=True)


def print_predictions(out: Console, table: pd.DataFrame) -> None:
    names = [Path(file).name for file in table["file"]]
    files = labels("file", names if len(set(names)) == table["file"].nunique() else table["file"])
    columns = [numbers(key, table[key], key.removeprefix(SCORE_PREFIX), "{:.2f}") for key in table.columns[1:]]
    scores = [column for column in columns if column.heading not in column.data]
    if len(scores) > 5 and out.width < 120 and len({column.heading[:4] for column in scores}) == len(scores):
        # So that a recording keeps to one row.
        columns = [replace(column, short=column.heading[:4]) if column in scores else column for column in columns]
    print_table(out, Table(("predictions",), "", [files, *columns], terminal_rows=len(table)))
