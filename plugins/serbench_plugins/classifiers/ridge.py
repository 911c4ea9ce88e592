from dataclasses import dataclass

import numpy as np
from pydantic import Field, PositiveFloat

import serbench
from serbench_plugins.classifiers.ridge_path import RidgePath
from serbench_plugins.classifiers.weights import ClassWeight, row_weights

ALPHAS_PER_FEATURE = np.array([30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01])  # the first wins a tie


@dataclass(frozen=True)
class RidgeModel:
    """`weights` is (features, names)."""

    task: str
    names: np.ndarray
    scaler: serbench.Scaler
    weights: np.ndarray
    intercepts: np.ndarray

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        values = self.scaler(features.vectors) @ self.weights + self.intercepts
        return serbench.Prediction.of_regression(self.task, self.names, values)


class Ridge(serbench.Classifier):
    """Ridge regression on scaled features, which tunes itself: the head to use on wide features."""

    can_learn = ("categories", "ratings", "votes")

    alpha: PositiveFloat | None = Field(
        None, description="The penalty. By default, chosen in the training fold with each speaker held out."
    )
    class_weight: ClassWeight = "balanced"

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        rank = min(rows, width)
        return serbench.Cost(1e-10 * rank * (rows * width + 2 * rank**2), 12 * rows * width + 32 * rank**2)

    def fit(self, training: serbench.Training, seed: int) -> serbench.Model:
        scaler = serbench.Scaler.of(training)
        targets, weights = training.targets, np.ones(len(training.groups))
        if training.task == "categories":
            weights = row_weights(targets.argmax(axis=1), self.class_weight)
            targets = 2 * targets - 1
        path = RidgePath(scaler(training.features.vectors), targets, weights)
        alpha = self.alpha or _best_alpha(path, training)
        model = RidgeModel(training.task, training.names, scaler, *path.solution(alpha))
        return model if self.alpha else serbench.TunedModel(model, f"alpha={alpha:g}")


def _best_alpha(path: RidgePath, training: serbench.Training) -> float:
    """By the ranked metric, over the predictions for each group by a model of all the others."""
    alphas = training.features.vectors.shape[1] * ALPHAS_PER_FEATURE
    if len(np.unique(training.groups)) < 2:
        return float(training.features.vectors.shape[1])
    held_out = path.held_out_predictions(alphas, training.groups)
    names = training.names
    merits = [training.merit(serbench.Prediction.of_regression(training.task, names, values)) for values in held_out]
    return float(alphas[np.argmax(merits)])
