import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins import papers
from serbench_plugins.splits.speakers import speaker_numbers, speaker_sexes

if TYPE_CHECKING:
    import pandas as pd

USUAL_FOLDS = 25


class SpeakerPairs(serbench.Split):
    """One woman and one man held out in each fold: every such pair, or seeded pairs that spread over the speakers."""

    citation = papers.ROBUSTNESS

    folds: int = Field(
        USUAL_FOLDS,
        ge=1,
        le=serbench.Split.most_folds,
        description="At the default, as many as the pairs if they are fewer.",
    )

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        speaker, _ = speaker_numbers(clips, at_least=3)
        sex = speaker_sexes(clips, speaker)
        women, men = np.flatnonzero(sex == "female"), np.flatnonzero(sex == "male")
        pairs = len(women) * len(men)
        if not pairs or len(women) + len(men) < len(sex):
            raise serbench.InputError(
                f"it needs women and men, and every speaker's sex. The {len(sex)} speakers are {len(women)} female and"
                f" {len(men)} male. Use speaker_folds."
            )
        if pairs < self.folds != USUAL_FOLDS:
            raise serbench.InputError(f"{self.folds} folds are asked for, and there are only {pairs} pairs")
        if pairs > self.folds:
            rng = np.random.default_rng(seed)
            women, men = rng.permutation(women), rng.permutation(men)
        # Both lists go round in step. Whenever they would come back to a pair, the men move on by one.
        cycle = math.lcm(len(women), len(men))
        for fold in range(min(self.folds, pairs)):
            test = np.isin(speaker, [women[fold % len(women)], men[(fold + fold // cycle) % len(men)]])
            yield ~test, test
