from typing import Annotated, Any

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.amounts import Uniform, drawn

Semitones = Annotated[float, Field(ge=-24, le=24)]
USUAL: Any = {"uniform": [-2, 2]}
FFT_SIZE = 512  # 32 ms; librosa's default suits music, and smears speech


class PitchShift(serbench.Augmenter):
    """Higher or lower at the same tempo, by librosa's phase vocoder."""

    semitones: Semitones | Uniform[Semitones] = Field(USUAL, description="A range is drawn from per clip.")

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        from librosa.effects import pitch_shift

        padded = np.pad(samples, (0, max(FFT_SIZE - len(samples), 0)))
        steps = drawn(self.semitones, draw.rng)
        return pitch_shift(padded, sr=serbench.RATE, n_steps=steps, n_fft=FFT_SIZE)[: len(samples)]
