import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.mixing import mix


class WhiteNoise(serbench.Augmenter):
    """White Gaussian noise."""

    snr_db: serbench.SnrDb = Field(serbench.SnrDb.of(20), description="A number, a list or {min, max, step}.")

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return mix(samples, draw.rng.standard_normal(len(samples), dtype=np.float32), draw.snr_db)
