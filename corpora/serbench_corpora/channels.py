"""Channels as people write them."""

import re

from serbench import InputError, is_missing

SIDES = {"left": 0, "l": 0, "a": 0, "right": 1, "r": 1, "b": 1}
CHANNEL = re.compile(r"[0-9]{1,3}([.]0+)?|" + "|".join(SIDES), re.IGNORECASE)


def channel_of(text: str) -> int | None:
    """Counted from 0."""
    if is_missing(text):
        return None
    if not CHANNEL.fullmatch(text):
        raise InputError(
            f"'{text}' is no channel. Write 0 for the first, or {{columns: {{channel: null}}}} to mix them."
        )
    return SIDES[text.casefold()] if text.isalpha() else int(text.partition(".")[0])
