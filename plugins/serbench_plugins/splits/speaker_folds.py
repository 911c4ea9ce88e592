from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.splits.speakers import speaker_numbers, speaker_sexes

if TYPE_CHECKING:
    import pandas as pd

USUAL_FOLDS = 5


class SpeakerFolds(serbench.Split):
    """Speakers dealt at random into folds, with the sexes spread evenly. Every clip is tested once."""

    folds: int = Field(
        USUAL_FOLDS,
        ge=2,
        le=serbench.Split.most_folds,
        description="At the default, as many as the speakers if they are fewer.",
    )

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        asked = self.folds != USUAL_FOLDS
        speaker, speakers = speaker_numbers(clips, at_least=self.folds if asked else 2)
        sex = speaker_sexes(clips, speaker)
        shuffled = np.random.default_rng(seed).permutation(speakers)
        dealt = shuffled[np.argsort(sex[shuffled], kind="stable")]
        for fold in range(min(self.folds, speakers)):
            test = np.isin(speaker, dealt[fold :: self.folds])
            yield ~test, test
