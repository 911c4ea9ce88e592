from typing import Annotated, Any

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.amounts import Uniform, drawn

Decibels = Annotated[float, Field(ge=-100, le=100)]
USUAL: Any = {"uniform": [-12, 12]}


class Gain(serbench.Augmenter):
    """Louder or quieter, as another microphone or distance would make it. Nothing is clipped."""

    db: Decibels | Uniform[Decibels] = Field(USUAL, description="Above 0 is louder. A range is drawn from per clip.")

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return samples * np.float32(10 ** (drawn(self.db, draw.rng) / 20))
