"""What people and their programs write for a missing value, and for one name in two ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

# `Na`, `Nan`, `Nat` and `Nil` are names, and `none` can be an emotion, so those marks count only in these cases.
_MISSING = re.compile(
    r"[-–—?._\s]*|<?#?n[/.]a\.?>?|<na>|#n[av]|null|unknown|missing|undefined|unlabell?ed|\\n"
    r"|#(ref|value|name|num|null|div/0)[!?]|(?-i:NA|na|NA_\w+_|nan|NaN|NAN|NaT|nil|NIL|None)",
    re.IGNORECASE,
)


def is_missing(text: str) -> bool:
    """Whether a value is blank, or is the mark of a spreadsheet, R, pandas or a person for one that is missing."""
    return bool(_MISSING.fullmatch(text.strip()))


def plain_spelling(name: str) -> str:
    """The same for `03`, `3` and `3.0`, for `Spk_01` and `spk1`, and for `José` and `Jose`."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    letters = re.sub(r"(?<=\d)[.,]0+$|(?<=[a-z])[\u0300-\u036f]+", "", letters)
    words = re.findall(r"^-(?=\d)|\d+|[^\d\s_.'-]+", letters)
    return " ".join(word.lstrip("0") or "0" for word in words)


def spelt_alike(names: Iterable[str]) -> list[list[str]]:
    """The groups of different names that have one plain spelling."""
    groups = defaultdict(list)
    for name in sorted(set(names)):
        groups[plain_spelling(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def corpus_key(name: str) -> str:
    """`CREMA-D` → `cremad`."""
    return "".join(filter(str.isalnum, name.casefold()))
