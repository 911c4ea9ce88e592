"""What `serbench list` prints."""

import pandas as pd
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table

from serbench.cli.printing.notices import print_notices
from serbench.notices import Notices
from serbench.reporting.terminal import text

_HEADINGS = {
    "corpus": "corpora (each also takes path, name and optional)",
    "augmenter": "augmenters",
    "feature set": "features",
    "classifier": "classifiers",
    "system": "systems (each also takes trained_on)",
    "split": "splits",
}


def print_catalogue(out: Console, components: pd.DataFrame) -> None:
    for kind, rows in components.groupby("kind", sort=False):
        out.print(text(_HEADINGS[kind], "bold cyan"))
        for row in rows.to_dict("records"):
            out.print(Padding(text(row["name"], "bold") + text(f": {row['summary']}"), (0, 0, 0, 2), expand=False))
            options = Table.grid(Column(width=24, overflow="fold"), Column(overflow="fold"), padding=(0, 1, 0, 0))
            for option, (default, description) in row["options"].items():
                options.add_row(text(f"{option}: {default}", "green"), text(description, "dim"))
            if row["options"]:
                out.print(Padding(options, (0, 0, 0, 6), expand=False))
        out.print()
    print_notices(out, Notices.from_record(components.attrs))
