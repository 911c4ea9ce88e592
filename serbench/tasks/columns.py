"""Finding a target's column in a manifest, and reading its values as text or as numbers."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from serbench.errors import InputError, nearest
from serbench.spelling import is_missing
from serbench.tables.values import header_key, is_number, with_decimal_points

if TYPE_CHECKING:
    import pandas as pd

FILE_FACTS = ("utterance", "file", "start", "end", "seconds", "rate", "channels", "clipped", "rms_db", "audio")
"""The columns of a manifest that describe the recording, and not what was said or who said it."""


def column_named(clips: "pd.DataFrame", name: str, remedy: str = "") -> str:
    """The column of this name, in any case and spacing, provided that it has a value."""
    filled = [column for column in clips if any(map(as_text, clips[column].unique()))]
    for column in filled:
        if header_key(column) == header_key(name):
            return str(column)
    offered = [column for column in filled if column not in (*FILE_FACTS, "corpus")]
    raise InputError(f"no clip has a value for '{name}'. {nearest(name, offered)} {remedy}".rstrip())


def columns_alike(clips: "pd.DataFrame", name: str) -> list[str]:
    """Corpora that are pooled may each spell a column's name in their own way."""
    return [column for column in clips if header_key(column) == header_key(name)]


def texts_of(clips: "pd.DataFrame", name: str) -> "pd.Series":
    """Each clip's value as text, or "" if it has none."""
    first, *others = [_texts(clips[column]) for column in columns_alike(clips, name)]
    for other in others:
        first = first.where(first != "", other)
    return first


def column_texts(clips: "pd.DataFrame", name: str) -> "pd.Series":
    """Each clip's value as text, or "" if it has none. Raises `InputError` if no clip has one."""
    return texts_of(clips, column_named(clips, name))


def numbers_of(clips: "pd.DataFrame", name: str) -> np.ndarray:
    """Each clip's value, or NaN if it has none."""
    texts = texts_of(clips, name)
    codes, distinct = texts.factorize()
    values = with_decimal_points(distinct.tolist())
    for position, text in enumerate(values):
        if text and not is_number(text):
            raise InputError(f"{clip_name(clips, codes == position)} has '{text}' for {name}. Correct it to a number.")
    for position, text in enumerate(values):
        if "," in text:
            raise InputError(
                f"{clip_name(clips, codes == position)} has '{text}' for {name}, in which the comma could mark decimals"
                " or thousands. Write a decimal point, or no separator."
            )
    return np.array([float(text) if text else math.nan for text in values])[codes]


def clip_name(clips: "pd.DataFrame", mask: np.ndarray) -> str:
    """The first of these clips, for a message."""
    clip = clips.iloc[int(mask.argmax())]
    return f"{clip['utterance']} of {clip['corpus']}"


def as_text(value: Any) -> str:
    """A whole number has no decimal point, and a missing value is empty."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = " ".join(str(value).split())
    return "" if is_missing(text) else text


def _texts(column: "pd.Series") -> "pd.Series":
    codes, distinct = column.factorize(use_na_sentinel=False)
    texts = np.array([as_text(value) for value in distinct], object)
    return type(column)(texts[codes], column.index, dtype=object)
