from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

import serbench
from serbench_plugins.classifiers.scaling import Scaler
from serbench_plugins.classifiers.weights import ClassWeight

GRAM_ROWS = 6000  # a Gram matrix from BLAS is several times faster than libsvm's kernels, and takes 288 MB at this size
PREDICT_VALUES = 4_000_000  # of the kernel at a time


@dataclass(frozen=True)
class Kernel:
    """As libsvm has them, with a degree of 3 and no offset."""

    name: str
    gamma: float

    def __call__(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        values = left @ right.T
        if self.name == "linear":
            return values
        if self.name == "rbf":
            values *= 2
            values -= np.square(left).sum(axis=1)[:, None]
            values -= np.square(right).sum(axis=1)
        values *= self.gamma
        return values**3 if self.name == "poly" else (np.exp if self.name == "rbf" else np.tanh)(values, out=values)


@dataclass(frozen=True)
class SvmModel:
    """Each pair of emotions has a column of `weights` on the `support` vectors, and a margin that favours its first."""

    emotions: np.ndarray
    scaler: Scaler
    kernel: Kernel
    support: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        scaled = self.scaler(features.vectors).astype(np.float64)
        parts = np.array_split(scaled, len(scaled) * len(self.support) // PREDICT_VALUES + 1)
        margins = np.concatenate([self.kernel(part, self.support) @ self.weights for part in parts]) + self.intercepts
        first, second = np.eye(len(self.emotions))[np.array(list(combinations(range(len(self.emotions)), 2))).T]
        votes, sums = (margins > 0) @ first + (margins <= 0) @ second, margins @ (first - second)
        # The scores are scikit-learn's decision values: the votes, with less than a third of one for the margins.
        scores = sums if len(self.emotions) == 2 else votes + sums / (3 * (np.abs(sums) + 1))
        # libsvm gives a tied vote to the first emotion, whose score is then lifted to the top.
        clips, winners = np.arange(len(votes)), votes.argmax(axis=1)
        scores[clips, winners] = scores.max(axis=1) + 1e-4 * (scores.argmax(axis=1) != winners)
        return serbench.Prediction(self.emotions[winners], scores)


class Svm(serbench.Classifier):
    """A support vector machine on scaled features, one against one."""

    kernel: Literal["linear", "rbf", "poly", "sigmoid"] = Field("linear", description="linear, rbf, poly or sigmoid.")
    C: PositiveFloat = Field(1.0, description="Smaller values regularise more.")
    gamma: Literal["scale", "auto"] | PositiveFloat = Field("scale", description="A number, scale or auto.")
    class_weight: ClassWeight = "balanced"

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        if rows <= GRAM_ROWS:
            return serbench.Cost(rows**2 * (6e-8 + 4e-11 * width), 16 * rows * (rows + width))
        return serbench.Cost(rows**2 * 7e-10 * width, 2e8 + 24 * rows * width)

    def fit(self, training: serbench.Training, seed: int) -> SvmModel:
        from sklearn.svm import SVC

        emotions, labels = np.unique(training.emotions, return_inverse=True)
        scaler = Scaler.of(training)
        rows = scaler(training.features.vectors).astype(np.float64)
        kernel = Kernel(self.kernel, self._gamma(rows))
        precomputed = len(rows) <= GRAM_ROWS
        machine = SVC(
            C=self.C,
            kernel="precomputed" if precomputed else self.kernel,
            gamma=kernel.gamma,
            class_weight="balanced" if self.class_weight == "balanced" else None,
        ).fit(kernel(rows, rows) if precomputed else rows, labels)

        # libsvm keeps a support vector's weight against each other emotion in a row of its own.
        support, own = rows[machine.support_], labels[machine.support_]
        weights = np.column_stack(
            [
                (own == first) * machine.dual_coef_[second - 1] + (own == second) * machine.dual_coef_[first]
                for first, second in combinations(range(len(emotions)), 2)
            ]
        )
        sign = -1 if len(emotions) == 2 else 1  # scikit-learn turns a lone margin round
        if self.kernel == "linear":  # a pair's vectors add up to one
            support, weights = weights.T @ support, np.eye(weights.shape[1])
        return SvmModel(emotions, scaler, kernel, support, sign * weights, sign * machine.intercept_)

    def _gamma(self, rows: np.ndarray) -> float:
        if isinstance(self.gamma, str):
            return 1 / (rows.shape[1] * ((self.gamma == "scale" and float(rows.var())) or 1))
        return self.gamma
