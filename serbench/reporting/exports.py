"""A table as CSV, Markdown and LaTeX, with all that has to be said beside it. Users' text stays text in each."""

import re
from collections.abc import Callable, Iterator

from serbench.reporting.outline import Section
from serbench.reporting.table import MARKS, Table
from serbench.reporting.wording import caveats
from serbench.tables.writing import csv_text

COLUMN_CHARACTERS = 56  # in small type, in one column of a two-column paper
MOST_PAPER_ROWS = 40
_SIGNS = {"†": r"\dagger", "‡": r"\ddagger", "§": r"\S", "¶": r"\P"}
_LATEX = str.maketrans(
    {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
     ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''",
     "±": r"$\pm$", "→": r"$\rightarrow$"}
    | {character: "\\" + character for character in "&%$#_{}"}
    | {sign: f"$^{{{command}}}$" for sign, command in _SIGNS.items()}
)  # fmt: skip
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def as_csv(section: Section, table: Table) -> str:
    doubts = caveats(section.boards)
    return csv_text([*table.data, *([("caveats", [doubts] * table.length)] if doubts else [])])


def as_markdown(section: Section, table: Table) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    header = line([_markdown(column.heading) for column in table.shown])
    rule = "|" + "".join("---|" if column.is_label else "--:|" for column in table.shown) + "\n"
    rows = _rows(table, lambda text, is_best, _: f"**{_markdown(text)}**" if is_best else _markdown(text))
    return f"{_markdown(_caption(section, table))}\n\n{header}{rule}{''.join(map(line, rows))}"


def as_latex(section: Section, table: Table) -> str:
    """A tabular for the booktabs package; or for a summary, a whole float."""
    if table.kind == "summary":
        return _float(section, table)
    return f"% {_latex(_caption(section, table))}\n{_tabular(table, table.length)}\n"


EXPORTS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}


def _caption(section: Section, table: Table) -> str:
    sentences = [section.title, table.title, table.shared, *section.cautions, *section.handicaps, *table.notes]
    sentences += [section.verdict, caveats(section.boards) if len(section.boards) > 1 and not section.verdict else ""]
    return " ".join(sentence if sentence[-1] in ".?" else f"{sentence}." for sentence in sentences if sentence)


def _rows(table: Table, cell: Callable[[str, bool, bool], str]) -> Iterator[list[str]]:
    """`cell` takes a text, whether it is the best of its column, and whether it is a label."""
    for row, texts in enumerate(table.rows):
        yield [cell(text, row in column.best, column.is_label) for text, column in zip(texts, table.shown, strict=True)]


def _float(section: Section, table: Table) -> str:
    """It takes both columns if it needs them, and shrinks if even those are too narrow."""
    width = sum(max(map(len, [column.heading, *column.texts])) + 2 for column in table.shown)
    kind = "table" if width <= COLUMN_CHARACTERS else "table*"
    caption = [table.title, table.shared, *section.cautions, "The best of each column is in bold."]
    rest = [f"The best {MOST_PAPER_ROWS} of {table.length:,} rows."] if table.length > MOST_PAPER_ROWS else []
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        f"% {_latex(section.verdict)}",
        rf"\begin{{{kind}}}[t]",
        r"\centering\small\setlength{\tabcolsep}{5pt}\sloppy",
        rf"\caption{{{_prose([*caption, *rest])}}}",
        rf"\label{{tab:{section.anchor}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        _tabular(table, MOST_PAPER_ROWS) + "}",
        rf"\par\smallskip{{\footnotesize\raggedright {_prose([*table.notes, *section.handicaps])}\par}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _tabular(table: Table, most_rows: int) -> str:
    def lines(rows: list[list[str]]) -> str:
        return "".join(" & ".join(cells) + " \\\\\n" for cells in rows)

    alignment = "".join("l" if column.is_label else "r" for column in table.shown)
    rows = list(_rows(table, _latex_cell))
    foot = f"\\midrule\n{lines([rows.pop()])}" if table.foot else ""
    header = lines([[_latex_cell(column.heading, False, column.is_label) for column in table.shown]])
    body = f"\\toprule\n{header}\\midrule\n{lines(rows[:most_rows])}{foot}\\bottomrule\n"
    return f"\\begin{{tabular}}{{{alignment}}}\n{body}\\end{{tabular}}"


def _latex_cell(text: str, is_best: bool, is_label: bool) -> str:
    """A mark hangs to the right of a number, so that the digits line up."""
    plain = text if is_label else text.rstrip(MARKS)
    marks = rf"\rlap{{{_latex(text[len(plain) :])}}}" if plain != text else ""
    return (rf"\textbf{{{_latex(plain)}}}" if is_best else _latex(plain)) + marks


def _prose(sentences: list[str]) -> str:
    """A line may break inside a long name."""
    return re.sub(r"(\\_|[/(=+])(?=\w)", r"\1\\allowbreak{}", _latex(" ".join(sentences)))


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
