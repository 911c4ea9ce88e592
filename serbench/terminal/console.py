"""The two consoles, and tables that fit 80 columns. Markup is off everywhere, so users' text stays text."""

import io
import math
import re
import sys
from collections.abc import Collection

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

WIDEST_NAME = 30
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("?", str(value)), style)


def names(header: str) -> Column:
    """A column that wraps rather than cut a name short."""
    return Column(text(header), overflow="fold")


def numbers(header: str) -> Column:
    return Column(text(header), justify="right", no_wrap=True, overflow="fold", max_width=WIDEST_NAME)


def table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def print_paged(
    out: Console, heading: str, labels: list[str], columns: list[tuple[str, list[str]]], special: Collection[int] = ()
) -> None:
    """Labelled rows of numbers, with the `special` ones in italics. Columns that do not fit go on below."""
    room = out.width - min(max(map(cell_len, [heading, *labels])), WIDEST_NAME)
    pages: list[list[tuple[str, list[str]]]] = [[]]
    used = 0
    for name, cells in columns:
        width = min(max(map(cell_len, [name, *cells])), WIDEST_NAME) + 2
        if pages[-1] and used + width > room:
            pages.append([])
            used = 0
        pages[-1].append((name, cells))
        used += width
    for page in pages:
        grid = table(names(heading), *(numbers(name) for name, _ in page))
        for row, label in enumerate(labels):
            grid.add_row(
                text(label), *(text(cells[row]) for _, cells in page), style="italic" if row in special else ""
            )
        out.print(grid)


def fraction(score: float | str) -> str:
    if isinstance(score, str):
        return score
    return "failed" if math.isnan(score) else f"{score:.3f}"


def p_value(p: float) -> str:
    return "-" if math.isnan(p) else "<.001" if p < 0.001 else f"{p:.3f}"
