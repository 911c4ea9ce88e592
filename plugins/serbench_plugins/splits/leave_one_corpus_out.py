from collections.abc import Iterator
from typing import TYPE_CHECKING

import serbench
from serbench_plugins.splits.corpora import corpus_masks

if TYPE_CHECKING:
    import pandas as pd


class LeaveOneCorpusOut(serbench.Split):
    """Each corpus in turn is tested, after training on all the others."""

    across_corpora = True

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        for held_out in corpus_masks(clips).values():
            yield ~held_out, held_out
