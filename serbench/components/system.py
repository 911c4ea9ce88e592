"""A whole system: an entry of a leaderboard that is not a feature set and a classifier."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field, field_validator

from serbench.components.base import Component, OneOrMore, defines
from serbench.components.classifier import Classifier
from serbench.components.features import FeatureSet
from serbench.components.learning import Learning
from serbench.components.training import Training

if TYPE_CHECKING:
    import pandas as pd


class Imported(NamedTuple):
    """An answer that was made elsewhere, for the clip at the position `row`, in one test condition."""

    row: int
    answer: Mapping[str, float]
    test: str = "clean"
    snr_db: float | None = None


class System(Learning, Component):
    """Subclass this and write `predict`, if it needs no training; or `fit`, to learn from audio.

    Samples are as a feature set gets them. A worker keeps one instance, so a `functools.cached_property` loads a model
    once per worker.
    """

    must_be_fed: ClassVar[Literal["vectors", "frames", "audio"]] = "audio"

    trained_on: OneOrMore[str] = Field(
        (), description="Corpora that it has met. Its scores on them are marked and ranked apart."
    )

    def predict(self, samples: np.ndarray) -> Mapping[str, float]:
        """One clip's score for each emotion, the highest of which wins; or its ratings."""
        raise NotImplementedError(f"{type(self).__name__} must define predict() or fit()")

    def fit(self, training: Training, seed: int) -> Any:
        """Opt in: learn from `training.audio`, and return an object with such a `predict`, over `training.names`.

        A system that must be fed vectors or frames returns what a classifier does.
        """
        raise NotImplementedError

    def vectors_from(self) -> FeatureSet | None:
        """Opt in, to be fed vectors: a part that does not learn, whose output is computed once for all folds."""
        return None

    def frames_from(self) -> FeatureSet | None:
        """Likewise, to be fed frames."""
        return None

    def look_up(self, clips: "pd.DataFrame") -> Iterable[Imported]:
        """Opt in, in place of `predict`: answers made elsewhere. They are marked as unaudited.

        `clips` has the `corpus`, `utterance`, `file`, `start` and `end` of all that the experiment's corpora hold.
        """
        raise NotImplementedError

    def answer_names(self) -> Sequence[str] | None:
        """Opt in: the keys that `predict` gives, so that `plan` can say if they do not suit an experiment."""
        return None

    def rating_range(self) -> tuple[float, float] | None:
        """Opt in: the ends of the scale of an untrained system's ratings, if it is not the corpus's own."""
        return None

    def learns_task(self, task: str) -> bool:
        """One that needs no training is tried on any task, unless it sets `can_learn`."""
        if defines(self, "fit") or defines(self, "can_learn"):
            return task in self.can_learn
        return True

    def cache_identity(self) -> dict[str, Any]:
        return {option: value for option, value in self if option != "trained_on"}


class Pair(System):
    """One classifier on one set of features, so that a leaderboard need not have every combination."""

    example = {"features": "mfcc_d_a", "classifier": "lr"}

    features: OneOrMore[FeatureSet] = Field(description="A feature set, or a list to concatenate.")
    classifier: Classifier = Field(description="Any classifier.")

    @field_validator("features")
    @classmethod
    def _has_some(cls, features: tuple[FeatureSet, ...]) -> tuple[FeatureSet, ...]:
        if not features:
            raise ValueError("should name a feature set")
        return features
