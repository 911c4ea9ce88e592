from typing import Annotated, Any

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.amounts import Uniform, drawn

Factor = Annotated[float, Field(ge=0.25, le=4)]
USUAL: Any = {"uniform": [0.9, 1.1]}


class Speed(serbench.Augmenter):
    """Played faster or slower, as a tape is: tempo and pitch change together."""

    factor: Factor | Uniform[Factor] = Field(USUAL, description="Above 1 is faster. A range is drawn from per clip.")

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        import soxr

        return soxr.resample(samples, serbench.RATE * drawn(self.factor, draw.rng), serbench.RATE)
