from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat

import serbench
from serbench import Scaler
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
        if self.name == "poly":
            return values**3
        return np.exp(values, out=values) if self.name == "rbf" else np.tanh(values, out=values)

    def condensed(self, support: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Under a linear kernel, the support vectors of a column of weights add up to one."""
        if self.name == "linear":
            return weights.T @ support, np.eye(weights.shape[1])
        return support, weights

    def weighted_sums(self, vectors: np.ndarray, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
        parts = np.array_split(vectors.astype(np.float64), len(vectors) * len(support) // PREDICT_VALUES + 1)
        return np.concatenate([self(part, support) @ weights for part in parts])


@dataclass(frozen=True)
class SvrModel:
    """Each of the `names` has a column of `weights` on the `support` vectors."""

    task: str
    names: np.ndarray
    scaler: Scaler
    kernel: Kernel
    support: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        values = self.kernel.weighted_sums(self.scaler(features.vectors), self.support, self.weights) + self.intercepts
        return serbench.Prediction.of_regression(self.task, self.names, values)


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
        """libsvm's own prediction is several times slower, as it works out each kernel value by itself."""
        margins = self.kernel.weighted_sums(self.scaler(features.vectors), self.support, self.weights) + self.intercepts
        pairs = np.array(list(combinations(range(len(self.emotions)), 2)))
        first, second = np.eye(len(self.emotions))[pairs.T]
        votes = (margins > 0) @ first + (margins <= 0) @ second
        sums = margins @ (first - second)
        # The scores are scikit-learn's decision values: the votes, with less than a third of one for the margins.
        scores = sums if len(self.emotions) == 2 else votes + sums / (3 * (np.abs(sums) + 1))
        # libsvm gives a tied vote to the first emotion, whose score is then lifted to the top.
        clips, winners = np.arange(len(votes)), votes.argmax(axis=1)
        scores[clips, winners] = scores.max(axis=1) + 1e-4 * (scores.argmax(axis=1) != winners)
        return serbench.Prediction(self.emotions[winners], scores)


class Svm(serbench.Classifier):
    """A support vector machine on scaled features, one against one. For ratings and votes, its regression."""

    citation = "Chang and Lin, LIBSVM: a library for support vector machines, ACM TIST 2(3), 2011"
    can_learn = ("categories", "ratings", "votes")

    kernel: Literal["linear", "rbf", "poly", "sigmoid"] = Field("linear", description="linear, rbf, poly or sigmoid.")
    C: PositiveFloat = Field(1.0, description="Smaller values regularise more.")
    gamma: Literal["scale", "auto"] | PositiveFloat = Field("scale", description="A number, scale or auto.")
    class_weight: ClassWeight = "balanced"

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        if rows <= GRAM_ROWS:
            return serbench.Cost(rows**2 * (6e-8 + 4e-11 * width), 16 * rows * (rows + width))
        return serbench.Cost(rows**2 * 7e-10 * width, 2e8 + 24 * rows * width)

    def fit(self, training: serbench.Training, seed: int) -> SvmModel | SvrModel:
        scaler = Scaler.of(training)
        rows = scaler(training.features.vectors).astype(np.float64)
        kernel = Kernel(self.kernel, self._gamma(rows))
        fit = self._classify if training.task == "categories" else self._regress
        return fit(training, scaler, kernel, rows)

    def _libsvms_input(self, kernel: Kernel, rows: np.ndarray) -> tuple[dict[str, Any], np.ndarray]:
        """Its options, and what to fit it on."""
        if len(rows) <= GRAM_ROWS:
            return {"C": self.C, "kernel": "precomputed"}, kernel(rows, rows)
        return {"C": self.C, "kernel": self.kernel, "gamma": kernel.gamma}, rows

    def _regress(self, training: serbench.Training, scaler: Scaler, kernel: Kernel, rows: np.ndarray) -> SvrModel:
        """Targets are standardised, so that C and the margin mean the same on any scale of ratings."""
        from sklearn.svm import SVR

        options, given = self._libsvms_input(kernel, rows)
        target_scaler = Scaler.fit(training.targets)
        machines = [SVR(**options).fit(given, values) for values in target_scaler(training.targets).T]
        weights = np.zeros((len(rows), len(machines)))
        for column, machine in enumerate(machines):
            weights[machine.support_, column] = machine.dual_coef_[0]
        is_support = weights.any(axis=1)
        support, weights = kernel.condensed(rows[is_support], weights[is_support] * target_scaler.deviation)
        intercepts = target_scaler.undone(np.concatenate([machine.intercept_ for machine in machines]))
        return SvrModel(training.task, training.names, scaler, kernel, support, weights, intercepts)

    def _classify(self, training: serbench.Training, scaler: Scaler, kernel: Kernel, rows: np.ndarray) -> SvmModel:
        from sklearn.svm import SVC

        emotions, labels = np.unique(training.emotions, return_inverse=True)
        options, given = self._libsvms_input(kernel, rows)
        machine = SVC(class_weight="balanced" if self.class_weight == "balanced" else None, **options)
        machine.fit(given, labels)

        # libsvm keeps a support vector's weight against each other emotion in a row of its own.
        support_labels = labels[machine.support_]
        weights = np.column_stack(
            [
                (support_labels == first) * machine.dual_coef_[second - 1]
                + (support_labels == second) * machine.dual_coef_[first]
                for first, second in combinations(range(len(emotions)), 2)
            ]
        )
        sign = -1 if len(emotions) == 2 else 1  # scikit-learn turns a lone margin round
        support, weights = kernel.condensed(rows[machine.support_], weights)
        return SvmModel(emotions, scaler, kernel, support, sign * weights, sign * machine.intercept_)

    def _gamma(self, rows: np.ndarray) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        variance = float(rows.var()) if self.gamma == "scale" else 1
        return 1 / (rows.shape[1] * (variance or 1))
