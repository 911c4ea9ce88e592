"""A score that an experiment may rank by: how it is worked out, and how it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.tasks.estimates import Estimate


@dataclass(frozen=True)
class Metric:
    """`name` is its column in scores.csv, `title` its name in a sentence, and `short` its heading in a narrow table."""

    name: str
    title: str
    estimate: Callable[[Any], Estimate]
    """From its task's `Totals`."""
    short: str = ""
    alias: str = ""
    """What much of the literature calls it."""
    meaning: str = ""
    """Its title spelt out."""
    lower_is_better: bool = False
    has_chance: bool = False
    """Whether guessing scores its totals' `chance`."""
    is_fraction: bool = True
    """Whether it runs up to 1, so that a difference can be told in points."""
    in_per_cent: bool = False
    """In matrices and curves."""
    by_fold: Callable[[Any], np.ndarray] | None = None
    """Its value in each fold, if it is their mean."""
    interval_columns: bool = False
    """Whether scores.csv has its interval even when it is not the ranked metric."""
    file_word: str = ""
    """For the names of its tables' files, in place of `name`."""

    @property
    def sign(self) -> int:
        """Times a score, higher is better."""
        return -1 if self.lower_is_better else 1

    @property
    def full_title(self) -> str:
        return f"{self.title} ({self.alias})" if self.alias else self.title

    @property
    def columns(self) -> tuple[str, ...]:
        """In scores.csv."""
        return (self.name, f"{self.name}_low", f"{self.name}_high") if self.interval_columns else (self.name,)
