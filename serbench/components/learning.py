"""What classifiers and systems share: saying what they can learn, from what, and at what cost."""

from collections.abc import Collection
from typing import ClassVar, Literal, NamedTuple, Protocol

from serbench.components.training import Features
from serbench.tasks.values import Prediction


class Cost(NamedTuple):
    """What one fit takes on one core, to within a factor of a few. `bytes` is beyond the training set itself."""

    seconds: float
    bytes: float


class Model(Protocol):
    """A fitted classifier."""

    def predict(self, features: Features) -> Prediction: ...


class Learning:
    can_learn: ClassVar[Collection[str]] = ("categories",)
    """The tasks that `fit` can learn: categories, ratings, votes."""

    must_be_fed: ClassVar[Literal["vectors", "frames", "audio"]] = "vectors"
    """`plan` refuses an entry that lacks it."""

    def learns_task(self, task: str) -> bool:
        """Override it if that depends on the options."""
        return task in self.can_learn

    def cost(self, rows: int, width: int, emotions: int) -> Cost:
        """Opt in, if it takes much more than a linear model. A run starts no more fits at once than memory holds."""
        return Cost(1e-7 * rows * width, 3 * 4 * rows * width)

    def seconds_per_second(self, frame_width: int) -> float:
        """Opt in, if it is fed frames or audio: the time that each second of training audio adds to `cost`."""
        return 0
