import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

import serbench
from serbench import Scaler
from serbench_plugins.classifiers.newton import fit_binary
from serbench_plugins.classifiers.softmax import fit_softmax
from serbench_plugins.classifiers.weights import ClassWeight, row_weights

NEWTON_FEATURES = 300  # Newton's method is the quicker up to here; its Hessian costs the square of the width


@dataclass(frozen=True)
class LogisticModel:
    """`weights` is (features + 1, emotions), with the intercepts in its last row."""

    emotions: np.ndarray
    scaler: Scaler
    weights: np.ndarray
    one_vs_rest: bool

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        margins = (self.scaler(features.vectors) @ self.weights[:-1] + self.weights[-1]).astype(np.float64)
        logs = -np.logaddexp(0, -margins) if self.one_vs_rest else margins
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return serbench.Prediction(self.emotions[margins.argmax(axis=1)], odds / odds.sum(axis=1, keepdims=True))


class LogisticRegression(serbench.Classifier):
    """L2-regularised logistic regression on scaled features. For votes, a softmax on their shares."""

    can_learn = ("categories", "votes")

    C: PositiveFloat = Field(1.0, description="Smaller values regularise more.")
    multiclass: Literal["ovr", "multinomial"] = Field("ovr", description="ovr (one against the rest) or multinomial.")
    max_iter: PositiveInt = Field(
        5000, description="The most iterations that the solver takes. It warns if it needs more."
    )
    class_weight: ClassWeight = "balanced"

    def fit(self, training: serbench.Training, seed: int) -> LogisticModel:
        scaler = Scaler.of(training)
        rows = scaler(training.features.vectors)
        if training.task == "votes":
            weights, converged = fit_softmax(rows, training.targets, self.C, self.max_iter)
            self._warn_unless(converged)
            return LogisticModel(training.names, scaler, weights, one_vs_rest=False)
        emotions, labels = np.unique(training.emotions, return_inverse=True)
        if self.multiclass == "multinomial" and len(emotions) > 2:
            return LogisticModel(emotions, scaler, self._by_lbfgs(rows, labels), one_vs_rest=False)
        solve: Callable[[np.ndarray, np.ndarray], np.ndarray] = self._by_lbfgs
        if rows.shape[1] <= NEWTON_FEATURES:
            solve, rows = self._by_newton, np.hstack([rows, np.ones((len(rows), 1), np.float32)])
        if len(emotions) == 2:  # one binary problem, whichever way it is posed
            weights = solve(rows, labels == 1)
            return LogisticModel(emotions, scaler, np.hstack([-weights, weights]), one_vs_rest=True)
        weights = np.hstack([solve(rows, labels == label) for label in range(len(emotions))])
        return LogisticModel(emotions, scaler, weights, one_vs_rest=True)

    def _by_newton(self, rows: np.ndarray, positive: np.ndarray) -> np.ndarray:
        share = positive.mean() if self.class_weight == "balanced" else 0.5
        costs = np.where(positive, self.C / 2 / share, self.C / 2 / (1 - share)).astype(np.float32)
        weights, converged = fit_binary(rows, positive, costs, self.max_iter)
        self._warn_unless(converged)
        return weights[:, None]

    def _by_lbfgs(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        from sklearn import linear_model
        from sklearn.exceptions import ConvergenceWarning

        # C goes into the weights, since scikit-learn's versions differ in how they take a penalty. Their default is 1.
        weights = self.C * row_weights(labels.astype(int), self.class_weight)
        model = linear_model.LogisticRegression(max_iter=self.max_iter)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # ours names the option
            model.fit(rows, labels, sample_weight=weights)
        self._warn_unless(model.n_iter_.max() < self.max_iter)
        return np.vstack([model.coef_.T, model.intercept_])

    def _warn_unless(self, converged: bool) -> None:
        if not converged:
            warnings.warn(f"it stopped after {self.max_iter} iterations, unconverged. Raise `max_iter`.", stacklevel=1)
