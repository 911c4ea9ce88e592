"""What the splits across corpora share."""

from typing import TYPE_CHECKING

import numpy as np

import serbench

if TYPE_CHECKING:
    import pandas as pd


def corpus_masks(clips: "pd.DataFrame") -> dict[str, np.ndarray]:
    """Each corpus's rows, in the order of the benchmark file."""
    masks = {name: (clips["corpus"] == name).to_numpy() for name in clips["corpus"].unique()}
    if len(masks) < 2:
        raise serbench.InputError("it needs at least two corpora. List more under `corpora`.")
    return masks
