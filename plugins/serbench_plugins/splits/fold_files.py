import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.splits.published import Published, read_emobox, read_fold_table

if TYPE_CHECKING:
    import pandas as pd

EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,3}$")


class FoldFiles(serbench.Split):
    """Published folds, from a table or from EmoBox's files. Scores are marked if the folds share speakers."""

    example = {"path": "folds.csv"}
    speaker_independent = False

    path: Path = Field(description="A table with fold, file or utterance, and optionally set; or an EmoBox folder.")

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        find = _Index(clips)
        # An EmoBox folder may hold the folds of many corpora.
        candidates = read_emobox(self.path) if self.path.is_dir() else [read_fold_table(self.path)]
        published = max(candidates, key=lambda folds: sum(find(name) is not None for name in _names(folds)))
        names = _names(published)
        strangers = [name for name in names if find(name) is None]
        if len(strangers) == len(names):
            raise serbench.InputError(f"{self.path} names none of its clips (it has '{next(iter(names), '')}')")
        if strangers:
            warnings.warn(
                f"{len(strangers):,} listed clips are not in the experiment, such as {strangers[0]}.", stacklevel=1
            )
        for fold, sides in published.items():
            train, test = (
                np.isin(np.arange(len(clips)), [row for name in side if (row := find(name)) is not None])
                for side in sides
            )
            if test.any():
                yield train, test
            else:
                warnings.warn(f"fold {fold} tests on no clip of the experiment, and is passed over.", stacklevel=1)


def _names(published: Published) -> list[str]:
    return list(dict.fromkeys(name for sides in published.values() for side in sides for name in side))


class _Index:
    """A clip's row, by its utterance id or its path. One of the two names must be the whole ending of the other."""

    def __init__(self, clips: "pd.DataFrame") -> None:
        self._utterances = {utterance: row for row, utterance in enumerate(clips["utterance"])}
        self._wholes: dict[str, set[int]] = defaultdict(set)
        self._endings: dict[str, set[int]] = defaultdict(set)
        for row, names in enumerate(zip(clips["file"], clips["utterance"], strict=True)):
            for endings in map(_endings, names):
                self._wholes[endings[0]].add(row)
                for ending in endings:
                    self._endings[ending].add(row)

    def __call__(self, name: str) -> int | None:
        if name in self._utterances:
            return self._utterances[name]
        endings = _endings(name)
        rows = self._endings.get(endings[0]) or next(filter(None, map(self._wholes.get, endings)), set())
        if len(rows) > 1:
            raise serbench.InputError(f"'{name}' fits {len(rows)} clips. List utterance ids, or longer paths.")
        return min(rows, default=None)


def _endings(name: str) -> list[str]:
    """`a/b.wav` → `a/b`, `b`."""
    parts = EXTENSION.sub("", name.replace("\\", "/").casefold()).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
