"""Tables in the terminal, within its width. Markup is off everywhere, so users' text stays text."""

import io
import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from serbench.reporting.table import MARKS, Column, Table

_STYLES = {"best": "bold", "aside": "italic", "failed": "red", None: ""}
WIDEST_NAME, NARROWEST_NAME = 60, 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("?", str(value)), style)


def print_table(out: Console, table: Table, rest: str = "in the report") -> None:
    """Columns that do not fit go on below, with the labels again. `rest` says where the rows that do not fit are."""
    if heading := " ".join(filter(None, [table.title and f"{table.title.rstrip('.')}{_stop(table)}", table.shared])):
        out.print(text(heading, "dim"))
    rows = min(table.length, table.terminal_rows)
    columns = [replace(column, texts=column.texts[:rows]) for column in table.shown if not column.is_detail]
    for page in _pages(_wrapped(columns, out.width), out.width):
        grid = rich.table.Table(
            *map(_heading, page), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for row in range(rows):
            cells = (_cell(column, column.texts[row], row in column.best) for column in page)
            grid.add_row(*cells, style=_STYLES[table.emphasis.get(row)])
        if table.foot:
            grid.add_row(*(_cell(column, column.foot) for column in page), style="dim")
        out.print(grid)
    if table.length > rows:
        out.print(f"and {table.length - rows:,} more {rest}", style="dim")
    for note in table.notes:
        out.print(text(note, "dim"))


def _stop(table: Table) -> str:
    return "." if table.shared and not table.title.endswith("?") else ""


def _cell(column: Column, value: str, is_best: bool = False) -> Text | Padding:
    """Where some scores have a mark, the others leave room for one, so that the digits line up."""
    cell = text(value, "bold" if is_best else "")
    has_marks = not column.is_label and any(each.endswith(tuple(MARKS)) for each in column.texts)
    return Padding(cell, (0, 1, 0, 0)) if has_marks and not value.endswith(tuple(MARKS)) else cell


def _heading(column: Column) -> rich.table.Column:
    heading = text(column.short or column.heading)
    return rich.table.Column(heading, justify="left" if column.is_label else "right", overflow="fold")


def _width(column: Column) -> int:
    """With the gap after it."""
    texts = (column.short or column.heading, column.foot, *column.texts)
    return max(cell_len(line) for text in texts for line in text.split("\n")) + 2


def _wrapped(columns: list[Column], room: int) -> list[Column]:
    """Names wrap between words, and only as far as lets all the columns fit."""

    def within(column: Column, width: int) -> Column:
        fill = partial(textwrap.fill, width=width, break_long_words=False, break_on_hyphens=False)
        heading = fill(column.short or column.heading, width=width if column.is_label else width // 3)
        return replace(column, short=heading, texts=list(map(fill, column.texts)) if column.is_label else column.texts)

    for width in range(WIDEST_NAME, NARROWEST_NAME - 1, -4):
        wrapped = [within(column, width) for column in columns]
        if sum(map(_width, wrapped)) - 2 <= room:
            break
    return wrapped


def _pages(columns: Sequence[Column], room: int) -> list[list[Column]]:
    last_label = max((position for position, column in enumerate(columns) if column.is_label), default=-1)
    labels, others = list(columns[: last_label + 1]), columns[last_label + 1 :]
    room -= sum(map(_width, labels)) - 2
    pages: list[list[Column]] = [[]]
    for column in others:
        if pages[-1] and sum(map(_width, [*pages[-1], column])) > room:
            pages.append([])
        pages[-1].append(column)
    return [labels + page for page in pages]
