"""Speakers, sex and age as people write them."""

import re

SEXES = dict.fromkeys(["f", "female", "w", "woman"], "female") | dict.fromkeys(["m", "male", "man"], "male")
# `NA` and `Nan` are not among them: they may be someone's initials and name.
MISSING = re.compile(r"[-?.]*|#?n/a|(?-i:nan|NaN)|null|#(ref|value|name|num|null|div/0)[!?]|#nv", re.IGNORECASE)


def is_missing(text: str) -> bool:
    """Whether a cell is blank, or holds a spreadsheet's mark for a missing value."""
    return bool(MISSING.fullmatch(text))


def speaker_of(text: str) -> str | None:
    """Clips of an unknown speaker must not pass for one more person."""
    return None if is_missing(text) or text.casefold() in ("unknown", "none") else text


def sex_of(text: str) -> str | None:
    word = text.casefold().rstrip(".")
    return None if is_missing(word) or word in ("na", "unknown") else SEXES.get(word, word)


def age_of(text: str) -> int | None:
    years = text.replace(",", ".").partition(".")[0]
    return int(years) if years.isdecimal() else None
