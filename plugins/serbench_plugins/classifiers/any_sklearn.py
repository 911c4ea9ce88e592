import inspect
import pkgutil
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

import serbench
from serbench import Scaler


@dataclass(frozen=True)
class SklearnModel:
    """`labels` are what the estimator was taught for the sorted `emotions`."""

    emotions: np.ndarray
    labels: np.ndarray
    scaler: Scaler | None
    model: serbench.Model

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        prediction = self.model.predict(serbench.Features(self.scaler(features.vectors)) if self.scaler else features)
        names = dict(zip(self.labels.tolist(), self.emotions.tolist(), strict=True))
        emotions = [names.get(label, label) for label in prediction.emotions.tolist()]
        return serbench.Prediction(np.array(emotions), prediction.scores)


class Sklearn(serbench.Classifier):
    """Any classifier or regressor with scikit-learn's interface, by its import path."""

    citation = "Pedregosa et al., Scikit-learn: machine learning in Python, JMLR 12, 2011"
    can_learn = ("categories", "ratings", "votes")

    example = {"estimator": "sklearn.ensemble.RandomForestClassifier"}

    estimator: str = Field(description="Such as sklearn.ensemble.RandomForestClassifier.")
    options: dict[str, Any] = Field({}, description="Its arguments. random_state defaults to the benchmark's seed.")
    scale: bool = Field(True, description="Standardise the features on the training fold.")

    @cached_property
    def _class(self) -> type:
        try:
            found = pkgutil.resolve_name(self.estimator)
        except (ImportError, AttributeError, ValueError) as error:
            raise serbench.InputError(f"cannot import {self.estimator}: {error}") from None
        if not (isinstance(found, type) and hasattr(found, "fit") and hasattr(found, "predict")):
            raise serbench.InputError(f"{self.estimator} is not a class with fit() and predict()")
        return found

    @property
    def _is_sklearns(self) -> bool:
        return self._class.__module__.startswith("sklearn.")

    def check(self) -> None:
        from sklearn.base import is_classifier, is_regressor

        accepted = inspect.signature(self._class).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
            strangers = [option for option in self.options if option not in accepted]
            if strangers:
                raise serbench.InputError(*(serbench.unknown("option", option, accepted) for option in strangers))
        estimator = self.build(0)
        if self._is_sklearns and not (is_classifier(estimator) or is_regressor(estimator)):
            raise serbench.InputError(f"{self.estimator} is not a classifier or a regressor")
        if self._is_sklearns and hasattr(estimator, "_parameter_constraints"):
            try:
                estimator._validate_params()  # what its fit() does first
            except ValueError as error:
                raise serbench.InputError(str(error)) from None

    def learns_task(self, task: str) -> bool:
        return task in serbench.tasks_of(self.build(0))

    def cache_identity(self) -> dict[str, Any]:
        return dict(self) | {"class": self._class}

    def build(self, seed: int) -> Any:
        estimator = self._class(**{name: None if value == "None" else value for name, value in self.options.items()})
        if "random_state" not in self.options and hasattr(estimator, "random_state"):
            estimator.random_state = seed
        return estimator

    def fit(self, training: serbench.Training, seed: int) -> SklearnModel:
        scaler = Scaler.of(training) if self.scale else None
        if scaler:
            training = replace(training, features=serbench.Features(scaler(training.features.vectors)))
        names = labels = training.names
        # scikit-learn's own take names, so options can name emotions. Others, such as XGBoost, may insist on numbers.
        if training.task == "categories" and not self._is_sklearns:
            labels = np.arange(len(names))
            training = replace(training, emotions=np.searchsorted(names, training.emotions))
        return SklearnModel(names, labels, scaler, serbench.fit_estimator(lambda: self.build(seed), training))
