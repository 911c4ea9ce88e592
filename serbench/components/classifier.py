"""A classifier: a scikit-learn estimator, or a model of its own that sees frames and training groups."""

from typing import Any

from serbench.components.base import Component, defines
from serbench.components.estimators import fit_estimator, tasks_of
from serbench.components.features import FeatureSet
from serbench.components.learning import Learning, Model
from serbench.components.training import Training


class Classifier(Learning, Component):
    """Subclass this and write `build`; or write `fit`, to see frames and groups."""

    def build(self, seed: int) -> Any:
        """An unfitted scikit-learn estimator. If it needs scaled features, return a pipeline with a scaler."""
        raise NotImplementedError(f"{type(self).__name__} must define build() or fit()")

    def fit(self, training: Training, seed: int) -> Model:
        """Learn from one training fold."""
        return fit_estimator(lambda: self.build(seed), training)

    def learns_task(self, task: str) -> bool:
        """With `build`, the estimator's kind decides."""
        if task in self.can_learn:
            return True
        return not defines(self, "fit") and task in tasks_of(self.build(0))

    def wants_frames(self) -> bool:
        """Opt in to `Features.frames` where there are any, if it can do without them."""
        return self.must_be_fed == "frames"

    def wants_frames_of(self, features: FeatureSet) -> bool:
        """Override it if some feature sets' frames do not suit it."""
        return self.wants_frames()


class Estimator(Classifier):
    """An estimator object from a benchmark that is written in Python. It is used as it is, with no scaler added."""

    estimator: Any

    def learns_task(self, task: str) -> bool:
        return task in tasks_of(self.estimator)

    def build(self, seed: int) -> Any:
        from sklearn.base import clone

        estimator = clone(self.estimator, safe=False)
        options = estimator.get_params() if hasattr(estimator, "get_params") else {}
        unseeded = {name: seed for name, value in options.items() if name.endswith("random_state") and value is None}
        return estimator.set_params(**unseeded) if unseeded else estimator
