import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.clip_index import ClipIndex, Listed
from serbench_plugins.splits.dev import Dev, fold_with
from serbench_plugins.splits.published import Published, read_emobox, read_fold_table

if TYPE_CHECKING:
    import pandas as pd


class FoldFiles(serbench.Split):
    """Published folds, from a table or from EmoBox's files. Scores are marked if the folds share speakers."""

    example = {"path": "folds.csv"}
    speaker_independent = False

    path: Path = Field(description="A table with fold, file or utterance, and optionally set; or an EmoBox folder.")
    dev: Dev = "held_out"

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        index = ClipIndex(clips)
        # An EmoBox folder may hold the folds of many corpora.
        candidates = read_emobox(self.path) if self.path.is_dir() else [read_fold_table(self.path)]
        published = max(candidates, key=lambda folds: index.likeness(_names(folds)))
        names = _names(published)
        rows = index.rows_of(names)
        strangers = [name for name in names if name not in rows]
        if len(strangers) == len(names):
            raise serbench.InputError(f"{self.path} names none of its clips (it has '{next(iter(names), '')}')")
        if strangers:
            warnings.warn(
                f"{len(strangers):,} listed clips are not in the experiment, such as {strangers[0]}.", stacklevel=1
            )
        for fold, sides in published.items():
            train, test, dev = (np.isin(np.arange(len(clips)), [rows.get(name, -1) for name in side]) for side in sides)
            if test.any():
                yield fold_with(self.dev, train, test, dev)
            else:
                warnings.warn(f"fold {fold} tests on no clip of the experiment, and is passed over.", stacklevel=1)


def _names(published: Published) -> list[Listed]:
    return list(dict.fromkeys(name for sides in published.values() for side in sides for name in side))
