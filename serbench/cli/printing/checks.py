"""What `serbench plugin check` prints."""

import pandas as pd
from rich.console import Console

from serbench.reporting.table import Emphasis, Table, labels
from serbench.reporting.terminal import print_table

_EMPHASIS: dict[str, Emphasis] = {"skipped": "aside", "failed": "failed"}


def print_checks(out: Console, checks: pd.DataFrame) -> None:
    emphasis = {row: _EMPHASIS[status] for row, status in enumerate(checks["status"]) if status in _EMPHASIS}
    columns = [labels(*column) for column in checks.items()]
    print_table(out, Table(("checks",), "", columns, emphasis=emphasis, terminal_rows=len(checks)))
    out.print(", ".join(f"{int((checks['status'] == status).sum())} {status}" for status in ("ok", *_EMPHASIS)))
