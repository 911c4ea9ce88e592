"""How much each class counts in training. Ratings and votes are never weighted."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

ClassWeight = Annotated[
    Literal["balanced", "none"] | None, Field(description="balanced: classes weigh the same. none: clips do.")
]


def row_weights(labels: np.ndarray, class_weight: str | None) -> np.ndarray:
    """For labels numbered from 0. Their mean is 1."""
    sizes = np.bincount(labels)
    return len(labels) / (len(sizes) * sizes[labels]) if class_weight == "balanced" else np.ones(len(labels))
