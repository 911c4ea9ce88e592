"""The two consoles, and tables that fit 80 columns. Markup is off everywhere, so users' text stays text."""

import io
import re
import sys

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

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
    return Column(text(header), justify="right", no_wrap=True, overflow="fold", max_width=30)


def table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
