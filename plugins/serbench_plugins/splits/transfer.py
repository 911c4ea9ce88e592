from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.splits.corpora import corpus_masks

if TYPE_CHECKING:
    import pandas as pd


class Transfer(serbench.Split):
    """One fit on some corpora, tested on each of the others."""

    example = {"test": "corpus0"}
    across_corpora = True

    train: serbench.OneOrMore[str] = Field((), description="Names of corpora. Default: all that are not tested.")
    test: serbench.OneOrMore[str] = Field((), description="Default: all that are not trained on.")

    def check(self) -> None:
        if not self.train and not self.test:
            raise serbench.InputError("name its corpora, as in {transfer: {train: [emodb], test: [cremad]}}")
        if both := sorted(set(self.train) & set(self.test)):
            raise serbench.InputError(f"it leaks: {both[0]} is in both `train` and `test`")

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        masks = corpus_masks(clips)
        if strangers := [name for name in (*self.train, *self.test) if name not in masks]:
            raise serbench.InputError(*(serbench.unknown("corpus", name, masks) for name in strangers))
        train = self.train or [name for name in masks if name not in self.test]
        test = self.test or [name for name in masks if name not in self.train]
        if unused := [name for name in masks if name not in (*train, *test)]:
            raise serbench.InputError(
                f"{unused[0]} is neither in `train` nor in `test`. Add it, or remove it from `corpora`."
            )
        yield np.isin(clips["corpus"], train), np.isin(clips["corpus"], test)
