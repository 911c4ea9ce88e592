"""A table of results. Each is built once, and every renderer shows the same one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from serbench.reporting.figures import Figure, Heat

FAILED = "failed"
NO_INTERVAL = "no interval"
MARKS = "†‡§¶*"
"""The signs that may follow a name or a score, for a note to explain."""

Emphasis = Literal["best", "aside", "failed"]


@dataclass(frozen=True)
class Column:
    """`texts` are its cells as they are shown, and `data` the columns that CSV has for it. `foot` goes below them.

    A label names its row. The terminal has less room: it leaves details out, and takes any `short` heading. `best` are
    the rows in bold. The page shows `asides` in small type beside the texts.
    """

    heading: str
    texts: Sequence[str]
    data: Mapping[str, Sequence[Any]]
    short: str = ""
    foot: str = ""
    is_label: bool = False
    is_detail: bool = False
    is_shown: bool = True
    best: Collection[int] = ()
    asides: Sequence[str] = ()

    @property
    def values(self) -> Sequence[Any]:
        return next(iter(self.data.values()))

    def with_blanks(self, blanks: Sequence[str]) -> "Column":
        """With each row's own word for a score that it lacks."""
        texts = [blank if text == FAILED else text for text, blank in zip(self.texts, blanks, strict=True)]
        return replace(self, texts=texts)

    def as_detail(self, is_detail: bool = True) -> "Column":
        return replace(self, is_detail=is_detail)


def labels(key: str, values: Iterable[Any], heading: str | None = None, is_shown: bool = True) -> Column:
    values = list(values)
    shown = key if heading is None else heading
    return Column(shown, list(map(str, values)), {key: values}, is_label=True, is_shown=is_shown)


def numbers(key: str, values: Iterable[Any], heading: str = "", form: str = "{:.3f}", blank: str = FAILED) -> Column:
    """A value that is text stays as it is."""
    values = list(values)
    texts = [value if isinstance(value, str) else blank if pd.isna(value) else form.format(value) for value in values]
    return Column(heading or key, texts, {key: values})


def counts(key: str, values: Iterable[Any], heading: str = "") -> Column:
    return numbers(key, values, heading, "{:,.0f}", blank="")


def intervals(keys: tuple[str, str], lows: Iterable[float], highs: Iterable[float], sign: str = "") -> Column:
    """With a `sign` of +, both ends show theirs."""
    lows, highs = list(lows), list(highs)
    separator = " to " if sign or any(low < 0 for low in lows) else "-"
    texts = [
        NO_INTERVAL if pd.isna(low) else f"{low:{sign}.3f}{separator}{high:{sign}.3f}"
        for low, high in zip(lows, highs, strict=True)
    ]
    return Column("95% interval", texts, dict(zip(keys, (lows, highs), strict=True)))


def p_values(key: str, values: Iterable[float], heading: str = "p") -> Column:
    values = list(values)
    return Column(heading, ["" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}" for p in values], {key: values})


def verdicts(key: str, values: Iterable[Any], heading: str = "") -> Column:
    values = list(values)
    return Column(
        heading or key, ["" if pd.isna(value) else "yes" if value else "no" for value in values], {key: values}
    )


@dataclass(frozen=True, eq=False)
class Table:
    """`words` make its file's name, and the first is its kind.

    `shared` says what all its rows have in common. `emphasis` is by row. `heat` colours it, if it is a heat map. The
    terminal shows its first `terminal_rows`. The page folds it away under its `part`, or else under its title.
    """

    words: tuple[str, ...]
    title: str
    columns: Sequence[Column]
    shared: str = ""
    notes: Sequence[str] = ()
    emphasis: Mapping[int, Emphasis] = field(default_factory=dict)
    heat: Heat | None = None
    figure: Figure | None = None
    terminal_rows: int = 30
    part: str = ""

    @property
    def kind(self) -> str:
        return self.words[0]

    @cached_property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.is_shown]

    @property
    def length(self) -> int:
        return len(self.columns[0].texts)

    @property
    def foot(self) -> list[str] | None:
        texts = [column.foot for column in self.shown]
        return texts if any(texts) else None

    @property
    def rows(self) -> list[list[str]]:
        """As they are shown, with the foot."""
        body = [list(row) for row in zip(*(column.texts for column in self.shown), strict=True)]
        return [*body, self.foot] if self.foot else body

    @property
    def data(self) -> list[tuple[str, Sequence[Any]]]:
        """The columns of its CSV, with the labels first."""
        columns = sorted(self.columns, key=lambda column: not column.is_label)
        return [named for column in columns for named in column.data.items()]
