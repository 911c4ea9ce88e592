import warnings
from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.splits.dev import DEV_WORDS, SET_COLUMNS, TRAIN_WORDS, Dev, fold_with

if TYPE_CHECKING:
    import pandas as pd


class Official(serbench.Split):
    """A corpus's own train, dev and test sets, each test set scored apart. Scores are marked if they share speakers."""

    speaker_independent = False
    by_its_makers = True

    dev: Dev = "held_out"
    copies: Literal["refuse", "drop"] = Field(
        "refuse", description="For a recording that is in two sets. drop: keep it only in the test set, or else in dev."
    )

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        sets = _sets(clips)
        train, dev = np.isin(sets, TRAIN_WORDS), np.isin(sets, DEV_WORDS)
        test = ~train & ~dev & (sets != "")
        if not train.any() or not test.any():
            raise serbench.InputError(f"it needs a train set and a test set, and has {', '.join(np.unique(sets))}")
        if self.dev == "train":
            train, dev = train | dev, np.zeros_like(dev)
        dev &= ~self._copies(clips, sets, dev, test)
        train &= ~self._copies(clips, sets, train, test | dev)
        if 0 < (unknown := int((clips["speaker"] == "").sum())) < len(clips):
            warnings.warn(
                f"{unknown:,} clips name no speaker, so they cannot be checked for shared speakers.", stacklevel=1
            )
        yield fold_with(self.dev, train, {str(name): sets == name for name in np.unique(sets[test])}, dev)

    def _copies(self, clips: "pd.DataFrame", sets: np.ndarray, side: np.ndarray, later: np.ndarray) -> np.ndarray:
        """The clips of one side whose recording is in the `later` sets too."""
        recording, utterances = clips["recording"].to_numpy(), clips["utterance"].to_numpy()
        copied = side & np.isin(recording, recording[later])
        if copied.any() and self.copies == "refuse":
            first = copied.argmax()
            second = (later & (recording == recording[first])).argmax()
            raise serbench.InputError(
                f"it leaks: {utterances[first]} ({sets[first]}) and {utterances[second]} ({sets[second]}) are one"
                " recording. To leave such clips out of training, write {official: {copies: drop}}."
            )
        return copied


def _sets(clips: "pd.DataFrame") -> np.ndarray:
    """In lower case. Any name but those of train and dev would become a test set, so a slip is refused."""
    present = {str(column).casefold(): column for column in clips if clips[column].notna().any()}
    if not (column := next((present[name] for name in SET_COLUMNS if name in present), None)):
        raise serbench.InputError("the corpus has no sets of its own. In a table, give each clip's in a column `set`.")
    sets = serbench.column_texts(clips, column).str.casefold().to_numpy(str)
    for name in sorted(set(sets) - {*TRAIN_WORDS, *DEV_WORDS, "", "eval", "evaluation"}):
        close = get_close_matches(name, [*TRAIN_WORDS, *DEV_WORDS], 1, 0.75)
        if "test" not in name and close:
            raise serbench.InputError(f"the set '{name}' would be tested on. If it is {close[0]}, call it that.")
    return sets
