"""Standardising features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from serbench.components.training import Training


@dataclass(frozen=True)
class Scaler:
    """To zero mean and unit variance, in float32. A column that was constant is only centred."""

    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray) -> "Scaler":
        return cls.fit_frames([vectors])

    @classmethod
    def fit_frames(cls, clips: Sequence[np.ndarray]) -> "Scaler":
        """Over the rows of all these arrays, of which one at a time is in memory."""
        rows, sums = 0, np.zeros(1)
        for frames in clips:
            rows += len(frames)
            sums = sums + frames.sum(axis=0, dtype=np.float64)
        mean = (sums / rows).astype(np.float32)
        squares = np.zeros(1)
        for frames in clips:
            centred = frames - mean
            squares = squares + np.einsum("ij,ij->j", centred, centred, dtype=np.float64)
        deviation = np.sqrt(squares / rows)
        return cls(mean, np.where(deviation > 0, deviation, 1).astype(np.float32))

    @classmethod
    def of(cls, training: Training) -> "Scaler":
        """For a training fold's vectors, which are left as they are if they come scaled."""
        if training.scaled:
            return cls(np.zeros(1, np.float32), np.ones(1, np.float32))
        return cls.fit(training.features.vectors)

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        scaled = vectors - self.mean
        scaled /= self.deviation
        return scaled

    def undone(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.deviation + self.mean
