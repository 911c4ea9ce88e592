"""Tables in the terminal, within its width. Markup is off everywhere, so users' text stays text."""

import io
import re
import sys
from collections.abc import Sequence

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from serbench.reporting.table import Column, Table

_STYLES = {"best": "bold", "aside": "italic", "failed": "red", None: ""}
WIDEST_NAME = 30
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("?", str(value)), style)


def print_table(out: Console, table: Table, rest: str = "in tables/") -> None:
    """Columns that do not fit go on below, with the labels again. `rest` says where the rows that do not fit are."""
    if heading := " ".join(filter(None, [table.title and f"{table.title.rstrip('.')}{_stop(table)}", table.shared])):
        out.print(text(heading, "dim"))
    columns = [column for column in table.shown if not column.is_detail]
    rows = min(table.length, table.terminal_rows)
    for page in _pages(columns, rows, out.width):
        grid = rich.table.Table(
            *map(_heading, page), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for row in range(rows):
            grid.add_row(*(text(column.texts[row]) for column in page), style=_STYLES[table.emphasis.get(row)])
        if table.foot:
            grid.add_row(*(text(column.foot) for column in page), style="dim")
        out.print(grid)
    if table.length > rows:
        out.print(f"and {table.length - rows:,} more {rest}", style="dim")
    for note in table.notes:
        out.print(text(note, "dim"))


def _stop(table: Table) -> str:
    return "." if table.shared and not table.title.endswith("?") else ""


def _heading(column: Column) -> rich.table.Column:
    """A name wraps rather than be cut short."""
    heading = text(column.short or column.heading)
    if column.is_label:
        return rich.table.Column(heading, overflow="fold")
    return rich.table.Column(heading, justify="right", no_wrap=True, overflow="fold", max_width=WIDEST_NAME)


def _pages(columns: Sequence[Column], rows: int, room: int) -> list[list[Column]]:
    def width(column: Column) -> int:
        return min(max(map(cell_len, [column.short or column.heading, *column.texts[:rows]])), WIDEST_NAME) + 2

    last_label = max((position for position, column in enumerate(columns) if column.is_label), default=-1)
    labels, others = list(columns[: last_label + 1]), columns[last_label + 1 :]
    room -= min(sum(map(width, labels)) - 2, WIDEST_NAME)
    pages: list[list[Column]] = [[]]
    for column in others:
        if pages[-1] and sum(map(width, [*pages[-1], column])) > room:
            pages.append([])
        pages[-1].append(column)
    return [labels + page for page in pages]
