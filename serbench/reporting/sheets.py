"""A table of results, and its forms for papers. Users' text stays text in each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from serbench.reporting.figures import Figure
from serbench.results.metrics import METRICS

_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''",
} | {character: "\\" + character for character in "&%$#_{}"}  # fmt: skip
_HEADINGS = {
    "p_leader": "p", "mean_rank": "mean rank", "train_patterns": "patterns", "snr_db": "SNR (dB)", "n": "clips",
    "p_z_test": "p, z-test", "p_speakers": "p, speakers", "p_gap": "p", "real": "is the gap real?",
    "score_low": "95% low", "score_high": "95% high",
}  # fmt: skip
for _name, _metric in METRICS.items():
    _HEADINGS |= {_name: _metric.title, f"mean_{_name}": f"mean {_metric.title}"}
    _HEADINGS |= {f"{_name}_low": "95% low", f"{_name}_high": "95% high"}
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(frozen=True, eq=False)
class Sheet:
    """`table`'s index labels its rows. `words` make its file name.

    `formats` has a format string for each column that is not shown as `number` says, and `blanks` what stands for a
    missing value where that is not "failed". A sheet with `formats` has named scores for columns, not users' labels.
    `heat` is the range of values to colour, if it is a heat map.
    """

    words: tuple[str, ...]
    title: str
    table: pd.DataFrame
    number: str = "{:.3f}"
    formats: Mapping[str, str] = field(default_factory=dict)
    blanks: Mapping[str, str] = field(default_factory=dict)
    heat: tuple[float, float] | None = None
    figure: Figure | None = None
    note: str = ""

    @cached_property
    def _levels(self) -> list[int]:
        """The levels of the index that tell the rows apart, or all of them if there is one row."""
        index = self.table.index
        return [level for level in range(index.nlevels) if len(index.unique(level)) > 1] or list(range(index.nlevels))

    @property
    def label_count(self) -> int:
        return len(self._levels)

    @property
    def shared(self) -> str:
        """The labels that every row has, which are said once."""
        index = self.table.index
        labels = [
            f"{name}: {index.unique(level)[0]}" for level, name in enumerate(index.names) if level not in self._levels
        ]
        return f"In every row, {'; '.join(labels)}." if labels else ""

    @property
    def caption(self) -> str:
        return f"{self.title}. {self.shared}"

    @property
    def header(self) -> list[str]:
        labels = [str(self.table.index.names[level] or "").replace("_corpus", " corpus") for level in self._levels]
        return labels + [_HEADINGS.get(name, name) if self.formats else name for name in map(str, self.table.columns)]

    @cached_property
    def rows(self) -> list[list[tuple[str, Any]]]:
        """Each cell as it is shown, and its value if that is a number."""
        index = self.table.index
        labels = [[(str(label), None) for label in index.get_level_values(level)] for level in self._levels]
        values = [[self._cell(name, value) for value in column.tolist()] for name, column in self.table.items()]
        return [list(row) for row in zip(*labels, *values, strict=True)]

    def _cell(self, column: str, value: Any) -> tuple[str, Any]:
        if isinstance(value, str):
            return value, None
        if isinstance(value, bool):
            return "yes" if value else "no", None
        if pd.isna(value):
            return self.blanks.get(column, "failed"), None
        if column.startswith("p_") and self.formats and value < 0.001:
            return "<0.001", value
        return self.formats.get(column, self.number).format(value), value

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return "| " + " | ".join(map(_as_markdown, cells)) + " |\n"

        rule = "|" + "---|" * self.label_count + "--:|" * self.table.shape[1] + "\n"
        body = "".join(line([shown for shown, _ in row]) for row in self.rows)
        return f"{_as_markdown(self.caption)}\n\n{line(self.header)}{rule}{body}"

    def latex(self) -> str:
        """A tabular for the booktabs package."""

        def line(cells: list[str]) -> str:
            return " & ".join(map(_as_latex, cells)) + " \\\\\n"

        columns = "l" * self.label_count + "r" * self.table.shape[1]
        body = "".join(line([shown for shown, _ in row]) for row in self.rows)
        return (
            f"% {_as_latex(self.caption)}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{line(self.header)}\\midrule\n"
            f"{body}\\bottomrule\n\\end{{tabular}}\n"
        )


def _as_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


def _as_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
