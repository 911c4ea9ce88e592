"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from serbench.errors import InputError

_DELIMITERS = ",;\t|"
_FILE_NAME = re.compile(r"\w\.(wav|flac|mp3|mp4|m4a|ogg|opus|aiff?|webm)\b", re.IGNORECASE)
# Western words have the odd accent among plain letters. Other scripts, read as Windows-1252, do not.
_NOT_WESTERN = re.compile(r"[^\0-\x7f\xa0]{4}|(?<![A-Za-z])[¡-ÿ]{2,}(?![A-Za-z])|[ƒ†‡ˆ‰˜¤¦¨¬¯¸¶]|[^\0-\x7f][‚‹{}~^]")


class Line(NamedTuple):
    """`where` is its place in the file, such as `line 3`."""

    where: str
    cells: list[str]


def decoded(content: bytes, path: Path, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{path} cannot be read as {encoding}: {error}") from None
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if b"\0" in content and (match is None or "\0" in str(match)):
        raise InputError(f"{path} is not a table. Save it as CSV in UTF-8.")
    is_garbled = match and match.encoding == "cp1252" and _NOT_WESTERN.search(str(match))
    if match is None or is_garbled or (match.encoding == "utf_16" and b"\0" not in content):
        raise InputError(
            f"{path} is neither Unicode nor Western European text. Save it in UTF-8, or set `encoding`: cp949 for"
            " Korean, gb18030 or big5 for Chinese, cp932 for Japanese, cp1251 for Cyrillic, cp1252 for Western."
        )
    return str(match)


def delimited_readings(text: str, path: Path) -> Iterator[Iterator[Line]]:
    """With each delimiter in turn."""
    lines = io.StringIO(text, newline=None).readlines()
    return (_records(lines, delimiter, path) for delimiter in _DELIMITERS)


def _records(lines: list[str], delimiter: str, path: Path) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            spanned = lines[start : reader.line_num]
            if len(spanned) > 1 and len(cells) > 1 and _swallows_rows(spanned, delimiter, len(cells)):
                raise InputError(f"{path}, line {start + 1}: a quote is not closed, and swallows the rows below it")
            yield Line(f"line {start + 1}", cells)
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {start + 1}: {error}. Look for a quote that is not closed.") from None


def _swallows_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether a record of several lines comes from a stray quote, and not from a value with line breaks in it."""
    try:
        list(
            csv.reader(
                (line.rstrip() + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        return True
    # Two stray quotes, such as ditto marks, close each other. Then every line still looks like a row.
    if _FILE_NAME.search(lines[0]):
        return all(_FILE_NAME.search(line) and delimiter in line for line in lines if line.strip())
    return all(len(re.findall(rf"{re.escape(delimiter)}(?! )", line)) >= width - 1 for line in lines if line.strip())
