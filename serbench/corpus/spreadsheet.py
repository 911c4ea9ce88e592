"""Reading a CSV or TSV as people and spreadsheets save it. Every value stays text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from serbench.errors import InputError, nearest

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # rows of titles and blank lines that may come first


class Row(dict[str, str]):
    """A table's row, by column. `where` is its file and line, for messages."""

    where: str


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), remedy: str = "", any_of: Sequence[str] = ()
) -> list[Row]:
    """The rows below the first line that names all the `required` columns, and one `any_of` some if given.

    Headers match whatever their case and spacing. Required and `optional` columns keep the names given here; the
    others are lower-cased. Values are stripped. Blank rows and repeats of the header are dropped. `remedy` ends the
    message for a missing column.
    """
    text = _text(path)
    wanted = {header_key(name): name for name in required}
    spelt = {header_key(name): name for name in optional} | wanted
    likeliest: tuple[int, list[str]] = (-1, [])
    for delimiter in _DELIMITERS:
        lines = _lines(text, delimiter, path)
        for _, cells in islice(lines, _HEADER_WITHIN):
            found = wanted.keys() & map(header_key, cells)
            if len(found) == len(wanted) and (not any_of or set(map(header_key, any_of)) & set(map(header_key, cells))):
                names = [spelt.get(header_key(cell), cell.lower()) for cell in cells]
                return list(_rows(path, delimiter, names, (line for line in lines if not _same_words(line[1], cells))))
            likeliest = max(likeliest, (len(found), cells), key=lambda line: (line[0], len(line[1])))
    header = likeliest[1]
    missing = [name for key, name in wanted.items() if key not in map(header_key, header)] or any_of[:1]
    raise InputError(
        *(f"{path} has no column '{name}'. {nearest(name, filter(None, header))} {remedy}".strip() for name in missing)
    )


def header_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


def _same_words(cells: list[str], header: list[str]) -> bool:
    return all(cell.casefold() == name.casefold() for cell, name in zip(cells, header, strict=False)) and len(cells) > 1


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path} is not a text table. Save it as CSV in UTF-8.")
    return unicodedata.normalize("NFC", str(decoded))


def _lines(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip().strip("\ufeff\u200b") for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Look for a quote that is not closed.") from None


def _rows(path: Path, delimiter: str, header: list[str], lines: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    if twice := [name for name, uses in Counter(header).items() if name and uses > 1]:
        raise InputError(f"{path} has two columns named '{twice[0]}'. Rename one.")
    for line, cells in lines:
        if any("\n" in cell and cell.count(delimiter) >= max(len(header) - 2, 2) for cell in cells):
            raise InputError(f"{path}, line {line}: a quote is not closed, and swallows the rows below it")
        if any(cells[len(header) :]):
            raise InputError(f"{path}, line {line}: more values than columns. Put quotes around one with a separator.")
        cells += [""] * (len(header) - len(cells))
        row = Row({name: cell for name, cell in zip(header, cells, strict=False) if name})
        row.where = f"{path}, line {line}"
        yield row
