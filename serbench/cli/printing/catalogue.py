"""What `serbench list` prints."""

from typing import Any

import pandas as pd
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table

from serbench.cli.printing.notices import print_notices
from serbench.errors import InputError, unknown
from serbench.notices import Notices
from serbench.reporting.terminal import text

_HEADINGS = {
    "corpus": "corpora (each also takes path, name and optional)",
    "augmenter": "augmenters",
    "feature set": "features (each also takes name)",
    "classifier": "classifiers (each also takes name)",
    "system": "systems (each also takes name and trained_on)",
    "split": "splits (each also takes name)",
}


def print_catalogue(out: Console, components: pd.DataFrame, only: str | None) -> None:
    kinds = {heading.split()[0]: kind for kind, heading in _HEADINGS.items()}
    if only and only not in kinds:
        raise InputError(unknown("kind", only, kinds))
    for kind, rows in components.groupby("kind", sort=False):
        if only and kinds[only] != kind:
            continue
        out.print(text(_HEADINGS[kind], "bold cyan"))
        if kind == "corpus":
            _print_public(out, rows[rows["language"] != ""], components.attrs["data"], with_summaries=bool(only))
            rows = rows[(rows["language"] == "") | rows["options"].map(bool)]
        for row in rows.to_dict("records"):
            _print_component(out, row)
        out.print()
    print_notices(out, Notices.from_record(components.attrs))


def _print_public(out: Console, corpora: pd.DataFrame, data: str, with_summaries: bool) -> None:
    """Corpora that differ in their facts more than in their options."""
    names = [text(row.name, "bold") + text("*" if row.present else "", "green") for row in corpora.itertuples()]
    if with_summaries:
        table = Table.grid(
            Column(no_wrap=True), Column(no_wrap=True), Column(justify="right", no_wrap=True), padding=(0, 1, 0, 0)
        )
        for name, row in zip(names, corpora.itertuples(), strict=True):
            table.add_row(
                name, text(row.language), "" if pd.isna(row.clips) else f"{row.clips:,.0f}", text(row.summary, "dim")
            )
        out.print(Padding(table, (0, 0, 0, 2), expand=False))
    else:
        out.print(Padding(text(", ").join(names), (0, 0, 0, 2), expand=False))
    more = "" if with_summaries else " `serbench list corpora` describes each."
    out.print(Padding(text(f"* is present in {data}.{more}", "dim"), (0, 0, 0, 2), expand=False))


def _print_component(out: Console, row: dict[str, Any]) -> None:
    out.print(Padding(text(row["name"], "bold") + text(f": {row['summary']}"), (0, 0, 0, 2), expand=False))
    options = Table.grid(Column(width=24, overflow="fold"), Column(overflow="fold"), padding=(0, 1, 0, 0))
    for option, (default, description) in row["options"].items():
        options.add_row(text(f"{option}: {default}", "green"), text(description, "dim"))
    if row["options"]:
        out.print(Padding(options, (0, 0, 0, 6), expand=False))
