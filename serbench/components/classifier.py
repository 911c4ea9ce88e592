"""A classifier: a scikit-learn estimator, or a model of its own that sees frames and training groups."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from serbench.components.base import Component, defines
from serbench.components.estimators import fit_estimator, tasks_of
from serbench.components.training import Features, Training
from serbench.tasks.values import Prediction


class Cost(NamedTuple):
    """What one fit takes on one core, to within a factor of a few. `bytes` is beyond the training set itself."""

    seconds: float
    bytes: float


class Model(Protocol):
    """A fitted classifier."""

    def predict(self, features: Features) -> Prediction: ...


class Classifier(Component):
    """Subclass this and write `build`; or write `fit`, to see frames and groups."""

    can_learn: ClassVar[Collection[str]] = ("categories",)
    """The tasks that `fit` can learn: categories, ratings, votes. With `build`, the estimator's kind decides."""

    must_be_fed: ClassVar[Literal["vectors", "frames"]] = "vectors"
    """What it must be fed. `plan` refuses features that lack it."""

    def build(self, seed: int) -> Any:
        """An unfitted scikit-learn estimator. If it needs scaled features, return a pipeline with a scaler."""
        raise NotImplementedError(f"{type(self).__name__} must define build() or fit()")

    def fit(self, training: Training, seed: int) -> Model:
        """Learn from one training fold."""
        return fit_estimator(lambda: self.build(seed), training)

    def learns_task(self, task: str) -> bool:
        """Override it if that depends on the options."""
        if task in self.can_learn:
            return True
        return not defines(self, "fit") and task in tasks_of(self.build(0))

    def cost(self, rows: int, width: int, emotions: int) -> Cost:
        """Opt in, if it takes much more than a linear model. A run starts no more fits at once than memory holds."""
        return Cost(1e-7 * rows * width, 3 * 4 * rows * width)

    def wants_frames(self) -> bool:
        """Opt in to `Features.frames` where there are any, if it can do without them."""
        return self.must_be_fed == "frames"
