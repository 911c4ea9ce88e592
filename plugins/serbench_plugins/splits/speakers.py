"""What the speaker-independent splits share."""

from typing import TYPE_CHECKING

import numpy as np

import serbench

if TYPE_CHECKING:
    import pandas as pd


def speaker_numbers(clips: "pd.DataFrame", at_least: int) -> tuple[np.ndarray, int]:
    """Each clip's speaker as a position among the sorted ids, and how many speakers there are."""
    names, numbers = np.unique(clips["speaker"].to_numpy(str), return_inverse=True)
    if len(names) < at_least:
        remedy = (
            "Use speaker_folds with fewer folds."
            if len(names) > 1
            else "Use holdout, whose scores are marked as sharing speakers."
        )
        raise serbench.InputError(f"it needs at least {at_least} speakers, and the corpus has {len(names)}. {remedy}")
    return numbers.astype(np.int32), len(names)


def speaker_sexes(clips: "pd.DataFrame", numbers: np.ndarray) -> np.ndarray:
    """By speaker number: female, male or ""."""
    return clips["sex"].to_numpy(str)[np.unique(numbers, return_index=True)[1]]
