"""An option that is a number, or a range to draw one from for each clip."""

from typing import Generic, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

T = TypeVar("T")


class Uniform(BaseModel, Generic[T]):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    uniform: tuple[T, T]


def drawn(amount: float | Uniform[float], rng: np.random.Generator) -> float:
    return rng.uniform(min(amount.uniform), max(amount.uniform)) if isinstance(amount, Uniform) else amount
