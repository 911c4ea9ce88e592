"""Times and numbers as people and programs write them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from serbench.errors import InputError
from serbench.spelling import is_missing

if TYPE_CHECKING:
    from serbench.tables.reading import Row

_SECONDS = r"(?P<seconds>(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?0?\d)?)"
_TIME = re.compile(rf"(?:(?:(?P<hours>\d+):)?(?P<minutes>\d+):)?{_SECONDS}\s*s?", re.IGNORECASE)
_ISO_DURATION = re.compile(rf"P(?:0D)?T(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?{_SECONDS}S")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_time(text: str) -> float | None:
    """Seconds, from `1.5`, `1,5`, `0:01.5` or pandas' `0 days 00:00:01.5`. None if it is missing."""
    if is_missing(text):
        return None
    clock = re.sub(r"^0 days?,?\s*", "", text) or "0"
    if not (time := _TIME.fullmatch(clock) or _ISO_DURATION.fullmatch(text)):
        raise InputError(f"'{text}' is no time. Write seconds (75.5) or minutes and seconds (1:15.5).")
    return 3600 * int(time["hours"] or 0) + 60 * int(time["minutes"] or 0) + float(time["seconds"].replace(",", "."))


def is_number(text: str) -> bool:
    """With a decimal point or a decimal comma."""
    return bool(_NUMBER.fullmatch(text))


def with_decimal_points(column: Sequence[str]) -> Sequence[str]:
    """A column of numbers with its decimal commas as points. Any other, or one like `1,234` throughout, is left."""
    values = set(column)
    with_commas = [value for value in values if "," in value]
    if all(map(_THOUSANDS.fullmatch, with_commas)) or not all(
        is_number(value) or is_missing(value) for value in values
    ):
        return column
    return [value.replace(",", ".") for value in column]


def header_key(name: str) -> str:
    """The same for a column's name in any case and spacing."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def number_in(row: "Row", column: str) -> float | None:
    """None if it is missing. Raises `InputError`, with the row's place, if it is no number."""
    if is_missing(text := row.get(column, "")):
        return None
    if not is_number(text):
        raise InputError(f"{row.where}: {column} should be a number, not '{text}'")
    return float(text.replace(",", "."))
