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
        return ridge_cost(rows, width)

    def fit(self, training: serbench.Training, seed: int) -> serbench.Model:
        model, alpha = fit_ridge(training, self.alpha, self.class_weight)
        return model if self.alpha else serbench.TunedModel(model, f"alpha={alpha:g}")


def ridge_cost(rows: int, width: int) -> serbench.Cost:
    rank = min(rows, width)
    solving, choosing = 1e-10 * rank * (rows * width + 2 * rank**2), 1e-5 * rows
    return serbench.Cost(solving + choosing, 12 * rows * width + 32 * rank**2 + 1000 * rows)


def fit_ridge(
    training: serbench.Training, alpha: float | None = None, class_weight: str | None = "balanced"
) -> tuple[RidgeModel, float]:
    """With its penalty, which is chosen unless it is given."""
    scaler = serbench.Scaler.of(training)
    path = RidgePath(scaler(training.features.vectors), *regression_targets(training, training.names, class_weight))
    alpha = alpha or _best_alpha(path, training)
    return RidgeModel(training.task, training.names, scaler, *path.solution(alpha)), alpha


def regression_targets(
    training: serbench.Training, names: np.ndarray, class_weight: str | None = "balanced"
) -> tuple[np.ndarray, np.ndarray]:
    """(rows, names), with 1 for a row's class and -1 for the others; and each row's weight."""
    if training.task != "categories":
        return training.targets, np.ones(len(training.groups))
    _, labels = np.unique(training.emotions, return_inverse=True)
    return np.where(training.emotions[:, None] == names, 1.0, -1.0), row_weights(labels, class_weight)


def _best_alpha(path: RidgePath, training: serbench.Training) -> float:
    """By the ranked metric, over the predictions for each group by a model of all the others."""
    alphas = training.features.vectors.shape[1] * ALPHAS_PER_FEATURE
    if len(np.unique(training.groups)) < 2:
        return float(training.features.vectors.shape[1])
    held_out = path.held_out_predictions(alphas, training.groups)
    names = training.names
    merits = [training.merit(serbench.Prediction.of_regression(training.task, names, values)) for values in held_out]
    return float(alphas[np.argmax(merits)])
