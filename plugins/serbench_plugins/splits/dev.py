"""What a split does with a dev set."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

import serbench

TRAIN_WORDS = ("train", "training")
DEV_WORDS = ("dev", "devel", "development", "val", "valid", "validation")
SET_COLUMNS = ("set", "split", "split_set", "part", "partition", "subset", "side", "role")

Dev = Annotated[
    Literal["held_out", "train"],
    Field(description="held_out: the dev set serves early stopping alone. train: it joins the training set."),
]


def fold_with(
    dev_use: str, train: np.ndarray, test: np.ndarray | dict[str, np.ndarray], dev: np.ndarray
) -> serbench.Fold:
    """From masks."""
    if dev_use == "train":
        return train | dev, test
    return (train, test, dev) if dev.any() else (train, test)
