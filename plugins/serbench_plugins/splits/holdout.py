from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench

if TYPE_CHECKING:
    import pandas as pd


class Holdout(serbench.Split):
    """Repeated random splits, stratified by class, with every speaker in training. Scores are marked so."""

    speaker_independent = False

    test_share: float = Field(0.25, gt=0, lt=1, description="The share of each class's clips to test on.")
    repeats: int = Field(5, ge=1, le=serbench.Split.most_folds, description="How many splits to draw.")

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        classes, speaker = (clips[column].to_numpy(str) for column in ("target_class", "speaker"))
        names, sizes = np.unique(classes, return_counts=True)
        if sizes.min() < 2:
            raise serbench.InputError(
                f"'{names[sizes.argmin()]}' has one clip, and each side needs one. Leave it out with `emotions`."
            )
        rng = np.random.default_rng(seed)
        for _ in range(self.repeats):
            order = rng.permutation(len(clips))
            # One clip of each speaker goes to the back of the queue for testing, so that the speaker is in training.
            reserved = np.zeros(len(clips), bool)
            reserved[np.unique(speaker[order], return_index=True)[1]] = True
            queue = np.concatenate([rng.permutation(order[~reserved]), order[reserved]])
            test = np.zeros(len(clips), bool)
            for name, size in zip(names, sizes, strict=True):
                tested = np.clip(round(self.test_share * size), 1, size - 1)
                test[queue[classes[queue] == name][:tested]] = True
            yield ~test, test
