"""A table as Markdown and as LaTeX. Users' text stays text in each."""

import re

from serbench.reporting.table import Table

_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''",
} | {character: "\\" + character for character in "&%$#_{}"}  # fmt: skip
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown(table: Table, caption: str) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(map(_as_markdown, cells)) + " |\n"

    header = line([column.heading for column in table.shown])
    rule = "|" + "".join("---|" if column.is_label else "--:|" for column in table.shown) + "\n"
    return f"{_as_markdown(caption)}\n\n{header}{rule}{''.join(map(line, table.rows))}"


def latex(table: Table, caption: str) -> str:
    """A tabular for the booktabs package."""

    def line(cells: list[str]) -> str:
        return " & ".join(map(_as_latex, cells)) + " \\\\\n"

    alignment = "".join("l" if column.is_label else "r" for column in table.shown)
    return (
        f"% {_as_latex(caption)}\n\\begin{{tabular}}{{{alignment}}}\n\\toprule\n"
        f"{line([column.heading for column in table.shown])}\\midrule\n"
        f"{''.join(map(line, table.rows))}\\bottomrule\n\\end{{tabular}}\n"
    )


def _as_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


def _as_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
