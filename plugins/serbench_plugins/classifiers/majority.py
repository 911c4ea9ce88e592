from dataclasses import dataclass

import numpy as np

import serbench


@dataclass(frozen=True)
class MajorityModel:
    emotions: np.ndarray
    shares: np.ndarray

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        return serbench.Prediction.of_highest(self.emotions, np.tile(self.shares, (len(features.vectors), 1)))


class Majority(serbench.Classifier):
    """Always the commonest emotion of the training fold: the baseline to beat."""

    def fit(self, training: serbench.Training, seed: int) -> MajorityModel:
        emotions, counts = np.unique(training.emotions, return_counts=True)
        return MajorityModel(emotions, counts / counts.sum())
