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
    """The baseline to beat: always the training fold's commonest class, mean ratings or mean shares of votes."""

    can_learn = ("categories", "ratings", "votes")

    def fit(self, training: serbench.Training, seed: int) -> MajorityModel:
        return MajorityModel(training.names, training.targets.mean(axis=0))
