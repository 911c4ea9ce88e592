"""An experiment's keys `relabel` and `emotions`. Labels match in any case."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LabelChoice:
    relabel: Mapping[str, str] = field(default_factory=dict)
    emotions: Sequence[str] | None = None

    def renaming(self, labels: Iterable[str]) -> dict[str, str]:
        """What each label becomes. Labels that differ only in case take the spelling of the first."""
        new = {old.casefold(): label for old, label in self.relabel.items()}
        spellings: dict[str, str] = {}
        renaming = {}
        for label in labels:
            renamed = new.get(label.casefold(), label)
            renaming[label] = spellings.setdefault(renamed.casefold(), renamed)
        return renaming

    def renamed(self, labels: "pd.Series") -> "pd.Series":
        return labels.map(self.renaming(labels.unique()))

    def keeps(self, renamed: str) -> bool:
        return self.emotions is None or renamed.casefold() in {emotion.casefold() for emotion in self.emotions}

    def kept(self, labels: "pd.Series") -> np.ndarray:
        """A mask over labels that are not renamed yet."""
        renaming = self.renaming(labels.unique())
        return labels.isin([label for label, renamed in renaming.items() if self.keeps(renamed)]).to_numpy()

    def names_any_of(self, labels: Iterable[str]) -> bool:
        named = {label.casefold() for label in (*self.relabel, *(self.emotions or ()))}
        return any(label.casefold() in named for label in labels)
