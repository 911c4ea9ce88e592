"""Sex, age and channels as people write them."""

import re

from serbench import InputError, is_missing

SEXES = dict.fromkeys(["f", "female", "w", "woman"], "female") | dict.fromkeys(["m", "male", "man"], "male")
SIDES = {"left": 0, "l": 0, "a": 0, "right": 1, "r": 1, "b": 1}
CHANNEL = re.compile(r"[0-9]{1,3}([.]0+)?|" + "|".join(SIDES), re.IGNORECASE)


def sex_of(text: str) -> str | None:
    word = text.casefold().rstrip(".")
    return None if is_missing(word) or word == "none" else SEXES.get(word, word)


def age_of(text: str) -> int | None:
    years = text.replace(",", ".").partition(".")[0]
    return int(years) if years.isdecimal() else None


def channel_of(text: str) -> int | None:
    """Counted from 0."""
    if is_missing(text):
        return None
    if not CHANNEL.fullmatch(text):
        raise InputError(
            f"'{text}' is no channel. Write 0 for the first, or {{columns: {{channel: null}}}} to mix them."
        )
    return SIDES[text.casefold()] if text.isalpha() else int(text.partition(".")[0])
