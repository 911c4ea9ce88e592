"""Standardising features on the training fold."""

from dataclasses import dataclass

import numpy as np

import serbench


@dataclass(frozen=True)
class Scaler:
    """Zero mean and unit variance. A column that is constant in training is only centred."""

    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray) -> "Scaler":
        mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = vectors - mean
        deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred, dtype=np.float64) / len(vectors))
        return cls(mean, np.where(deviation > 0, deviation, 1).astype(np.float32))

    @classmethod
    def of(cls, training: serbench.Training) -> "Scaler":
        """For a training fold's vectors, which are left as they are if they come scaled."""
        return (
            cls(np.zeros(1, np.float32), np.ones(1, np.float32))
            if training.scaled
            else cls.fit(training.features.vectors)
        )

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        scaled = vectors - self.mean
        scaled /= self.deviation
        return scaled
