from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.splits.corpora import corpus_masks
from serbench_plugins.splits.speaker_folds import USUAL_FOLDS, SpeakerFolds

if TYPE_CHECKING:
    import pandas as pd


class CrossCorpus(serbench.Split):
    """Every corpus against every other, with one fit per row. The diagonal holds out speakers within the corpus."""

    across_corpora = True

    folds: int = Field(USUAL_FOLDS, ge=2, description="For the diagonal, as in speaker_folds.")

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        for name, is_inside in corpus_masks(clips).items():
            rows = np.flatnonzero(is_inside)
            if clips["speaker"][is_inside].nunique() < 2:
                raise serbench.InputError(f"the diagonal needs two speakers in {name}. Use leave_one_corpus_out.")
            for train, test, *_ in SpeakerFolds(folds=self.folds).split(clips[is_inside], seed):
                yield rows[np.asarray(train)], rows[np.asarray(test)]
            yield is_inside, ~is_inside
