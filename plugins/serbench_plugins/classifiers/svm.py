from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat

import serbench
from serbench_plugins.classifiers.scaling import Scaler

GRAM_ROWS = 6000  # a Gram matrix from BLAS is several times faster than libsvm's kernels, and takes 288 MB at this size
PREDICT_ROWS = 1000


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float

    def __call__(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import pairwise_kernels

        options = {"gamma": self.gamma, "coef0": 0, "degree": 3}
        return pairwise_kernels(left, right, metric=self.name, filter_params=True, **options)


@dataclass(frozen=True)
class SvmModel:
    """`rows` are the scaled training vectors if the machine was fitted on their Gram matrix."""

    scaler: Scaler
    kernel: Kernel
    machine: Any
    rows: np.ndarray | None

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        scaled = self.scaler(features.vectors).astype(np.float64)
        emotions, margins = [], []
        for start in range(0, len(scaled), PREDICT_ROWS):
            part = scaled[start : start + PREDICT_ROWS]
            inputs = part if self.rows is None else self.kernel(part, self.rows)
            emotions.append(self.machine.predict(inputs))
            margins.append(self.machine.decision_function(inputs))
        return serbench.Prediction.of_margins(np.concatenate(emotions), np.concatenate(margins))


class Svm(serbench.Classifier):
    """A support vector machine on scaled features, one against one."""

    kernel: Literal["linear", "rbf", "poly", "sigmoid"] = Field("linear", description="linear, rbf, poly or sigmoid.")
    C: PositiveFloat = Field(1.0, description="Smaller values regularise more.")
    gamma: Literal["scale", "auto"] | PositiveFloat = Field("scale", description="A number, scale or auto.")
    class_weight: Literal["balanced", "none"] | None = Field(None, description="balanced: emotions weigh the same.")

    def fit(self, training: serbench.Training, seed: int) -> SvmModel:
        from sklearn.svm import SVC

        scaler = Scaler.of(training)
        rows = scaler(training.features.vectors).astype(np.float64)
        kernel = Kernel(self.kernel, self._gamma(rows))
        precomputed = len(rows) <= GRAM_ROWS
        machine = SVC(
            C=self.C,
            kernel="precomputed" if precomputed else self.kernel,
            gamma=kernel.gamma,
            class_weight="balanced" if self.class_weight == "balanced" else None,
        )
        machine.fit(kernel(rows, rows) if precomputed else rows, training.emotions)
        return SvmModel(scaler, kernel, machine, rows if precomputed else None)

    def _gamma(self, rows: np.ndarray) -> float:
        if isinstance(self.gamma, str):
            return 1 / (rows.shape[1] * ((self.gamma == "scale" and float(rows.var())) or 1))
        return self.gamma
