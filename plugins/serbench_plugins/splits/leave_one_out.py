from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench

if TYPE_CHECKING:
    import pandas as pd


class LeaveOneOut(serbench.Split):
    """One fold for each value of a column. Scores are marked if that leaves speakers on both sides."""

    example = {"column": "sex"}
    speaker_independent = False

    column: str = Field(description="Such as session, language or text. A clip with no value is left out.")

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        values = serbench.column_texts(clips, self.column).to_numpy(str)
        names = np.unique(values[values != ""])
        if len(names) < 2:
            raise serbench.InputError(f"it needs two values of {self.column}, and every clip has '{names[0]}'")
        spellings: dict[str, str] = {}
        for name in names:
            if (other := spellings.setdefault(serbench.plain_spelling(name), name)) != name:
                raise serbench.InputError(f"'{other}' and '{name}' look like one {self.column}. Write it in one way.")
        has_value, position = values != "", np.searchsorted(names, values).astype(np.int32)
        for held_out in range(len(names)):
            test = has_value & (position == held_out)
            yield has_value & ~test, test
