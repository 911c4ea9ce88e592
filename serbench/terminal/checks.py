"""What `serbench plugin check` prints."""

import pandas as pd
from rich.console import Console

from serbench.terminal.console import names, table, text

_STYLES = {"ok": "", "skipped": "dim", "failed": "red"}


def print_checks(out: Console, checks: pd.DataFrame) -> None:
    grid = table(*map(names, checks.columns))
    for row in checks.itertuples(index=False):
        grid.add_row(*map(text, row), style=_STYLES[row.status])
    out.print(grid)
    out.print(", ".join(f"{int((checks['status'] == status).sum())} {status}" for status in _STYLES))
