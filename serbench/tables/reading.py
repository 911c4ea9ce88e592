"""From a table in any format to rows by column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from serbench.errors import InputError, nearest
from serbench.tables.delimited import Line, decoded, delimited_readings
from serbench.tables.records import json_lines, parquet_lines
from serbench.tables.values import header_key
from serbench.tables.workbook import sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".jsonl", ".ndjson", ".parquet")
_JSON_RECORD = re.compile(r'\A\s*\[?\s*\{\s*"|\A(```|#|//).*\n\{\s*"')  # the second is refused by its line
_JSON_WITHIN = 1000
_HEADER_WITHIN = 30  # rows of titles that may come first
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(dict[str, str]):
    """A table's row, by column. `where` is its file and line, for messages."""

    where: str


def read_table(
    path: Path,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    remedy: str = "",
    any_of: Sequence[str] = (),
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    first_column: str = "",
) -> list[Row]:
    """The rows below the first line that names all the `required` columns, and one `any_of` some if given.

    The file is delimited text, a workbook, JSON Lines or Parquet. A tuple in `required` has a column's name and then
    other names that may stand for it. Headers match whatever their case and spacing. Required and `optional` columns
    keep the names given here; the others are lower-cased. Values are stripped. Blank rows and repeats of the header are
    dropped. `remedy` ends the message for a missing column. `first_column` names the first, if the table does not.
    """
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    needs = [*wanted, tuple(any_of)] if any_of else wanted
    likeliest: tuple[int, list[str]] = (-1, [])
    tables: dict[str, list[Row]] = {}
    for name, lines in _readings(path, encoding, sheet):
        lines = _tidied(lines)
        for _, cells in islice(lines, _HEADER_WITHIN):
            if not (missing := _missing(needs, cells)):
                names = _column_names(cells, wanted, optional)
                if first_column and names[0] in ("", "unnamed: 0", "x", "...1"):  # as pandas and R save it again
                    names[0] = first_column
                tables[name] = list(_rows(path, names, cells, lines))
                break
            likeliest = max(likeliest, (len(needs) - len(missing), cells), key=lambda line: (line[0], len(line[1])))
        if "" in tables:  # text reads in one way only
            break
    if len(tables) > 1:
        raise InputError(f"{path} has such a table in the sheets {', '.join(tables)}. Name one with `sheet`.")
    if tables:
        return next(iter(tables.values()))
    header = list(filter(None, likeliest[1]))
    missing = _missing(needs, header)
    raise InputError(*(f"{path} has no column '{name}'. {nearest(name, header)} {remedy}".strip() for name in missing))


def read_text(path: Path, encoding: str | None = None) -> str:
    """A text file, decoded as a table's text is."""
    return decoded(_content(path), path, encoding)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _readings(path: Path, encoding: str | None, sheet: str | None) -> Iterator[tuple[str, Iterator[Line]]]:
    """The ways to read the file, by its content: a workbook's sheets by name, or text with each delimiter."""
    content = _content(path)
    if content.startswith(_WORKBOOK):
        yield from sheets(content, path, sheet)
    elif content.startswith(b"PAR1"):
        yield "", parquet_lines(content, path)
    elif _JSON_RECORD.search(text := decoded(content, path, encoding), endpos=_JSON_WITHIN):
        yield "", json_lines(text, path)
    else:
        yield from (("", lines) for lines in delimited_readings(text, path))


def _tidied(lines: Iterator[Line]) -> Iterator[Line]:
    for where, cells in lines:
        if "".join(cells).isascii():
            tidy = list(map(str.strip, cells))
        else:
            tidy = [unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b") for cell in cells]
        if any(tidy):
            yield Line(where, tidy)


def _missing(needs: Sequence[tuple[str, ...]], header: list[str]) -> list[str]:
    present = set(map(header_key, header))
    return [names[0] for names in needs if present.isdisjoint(map(header_key, names))]


def _column_names(header: list[str], wanted: Sequence[tuple[str, ...]], optional: Sequence[str]) -> list[str]:
    present = set(map(header_key, header))
    spelt = {header_key(name): name for name in optional}
    for names in wanted:
        spelt[next(key for key in map(header_key, names) if key in present)] = names[0]
    return [spelt.get(header_key(cell), cell.lower()) for cell in header]


def _rows(path: Path, names: list[str], header: list[str], lines: Iterator[Line]) -> Iterator[Row]:
    if twice := [name for name, uses in Counter(names).items() if name and uses > 1]:
        raise InputError(f"{path} has two columns named '{twice[0]}'. Rename one.")
    for where, cells in lines:
        if _repeats(header, cells):
            continue
        if any(cells[len(names) :]):
            raise InputError(f"{path}, {where}: more values than columns. Put quotes around one with a separator.")
        cells += [""] * (len(names) - len(cells))
        row = Row(zip(names, cells, strict=False))
        row.pop("", None)
        row.where = f"{path}, {where}"
        yield row


def _repeats(header: list[str], cells: list[str]) -> bool:
    if len(cells) < 2 or cells[0].casefold() != header[0].casefold():
        return False
    return all(cell.casefold() == name.casefold() for cell, name in zip(cells, header, strict=False))
