"""A classifier: a scikit-learn estimator, or a model of its own that sees frames and training groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from serbench.components.base import Component


@dataclass(frozen=True)
class Features:
    """Some clips' features: unscaled float32 `vectors` (clips, values).

    `frames` has a (frames, values) array per clip, read from the cache on access. It is None unless the classifier
    wants frames and the feature set has them.
    """

    vectors: np.ndarray
    frames: Sequence[np.ndarray] | None = None

    def take(self, rows: np.ndarray) -> "Features":
        """The clips at these positions."""
        return Features(self.vectors[rows], None if self.frames is None else _Selection(self.frames, rows))


@dataclass(frozen=True)
class _Selection(Sequence[np.ndarray]):
    frames: Sequence[np.ndarray]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return _Selection(self.frames, self.rows[index]) if isinstance(index, slice) else self.frames[self.rows[index]]


@dataclass(frozen=True)
class Training:
    """A training fold, with a row per copy of a clip.

    Rows with the same number in `recordings` are copies of one recording. `groups` is what an inner split must keep
    together: the speaker where the outer fold holds speakers out and several are left, else the recording.
    `scaled` is set by a classifier that feeds another, to say that it has scaled and weighted the columns itself.
    """

    features: Features
    emotions: np.ndarray
    recordings: np.ndarray
    groups: np.ndarray
    scaled: bool = False

    def take(self, rows: np.ndarray) -> "Training":
        """The rows at these positions."""
        return Training(
            self.features.take(rows), self.emotions[rows], self.recordings[rows], self.groups[rows], self.scaled
        )

    def inner_folds(self, folds: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """(rows to fit on, rows held out), for `folds` folds or one per group if there are fewer.

        Groups stay whole, and are dealt emotion by emotion, which stratifies them where a group is a recording.
        """
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        shuffled = np.random.default_rng(seed).permutation(len(first))
        fold = np.empty(len(first), int)
        fold[shuffled[np.argsort(self.emotions[first][shuffled], kind="stable")]] = np.arange(len(first)) % folds
        for held_out in range(min(folds, len(first))):
            yield np.flatnonzero(fold[group] != held_out), np.flatnonzero(fold[group] == held_out)


@dataclass(frozen=True)
class Prediction:
    """An emotion per clip, and (clips, emotions) `scores`, higher for likelier, in the sorted order of the emotions."""

    emotions: np.ndarray
    scores: np.ndarray

    @classmethod
    def of_highest(cls, emotions: np.ndarray, scores: np.ndarray) -> "Prediction":
        """For each clip, the one of the sorted `emotions` that scores highest."""
        return cls(emotions[scores.argmax(axis=1)], scores)

    @classmethod
    def of_margins(cls, predicted: np.ndarray, margins: np.ndarray) -> "Prediction":
        """From a scikit-learn `decision_function`, which gives a single column for two emotions."""
        return cls(predicted, np.column_stack([-margins, margins]) if margins.ndim == 1 else margins)


class Cost(NamedTuple):
    """What one fit takes on one core, to within a factor of a few. `bytes` is beyond the training set itself."""

    seconds: float
    bytes: float


class Model(Protocol):
    """A fitted classifier."""

    def predict(self, features: Features) -> Prediction: ...


@dataclass(frozen=True)
class EstimatorModel:
    """A fitted scikit-learn estimator, as a `Model`. `emotions` are its training labels, sorted.

    Scores are its probabilities, else its margins, else 1 for the predicted emotion and 0 for the others.
    """

    estimator: Any
    emotions: np.ndarray

    def predict(self, features: Features) -> Prediction:
        predicted = np.asarray(self.estimator.predict(features.vectors)).ravel()
        for method in ("predict_proba", "decision_function"):
            if hasattr(self.estimator, method):
                prediction = Prediction.of_margins(
                    predicted, np.asarray(getattr(self.estimator, method)(features.vectors))
                )
                if prediction.scores.shape[1:] == self.emotions.shape:
                    return prediction
        return Prediction(predicted, (predicted[:, None].astype(str) == self.emotions.astype(str)).astype(np.float32))


class Classifier(Component):
    """Subclass this and write `build`; or write `fit`, to see frames and groups."""

    def build(self, seed: int) -> Any:
        """An unfitted scikit-learn estimator. If it needs scaled features, return a pipeline with a scaler."""
        raise NotImplementedError(f"{type(self).__name__} must define build() or fit()")

    def fit(self, training: Training, seed: int) -> Model:
        """Learn from one training fold."""
        estimator = self.build(seed)
        estimator.fit(training.features.vectors, training.emotions)
        return EstimatorModel(estimator, np.unique(training.emotions))

    def cost(self, rows: int, width: int, emotions: int) -> Cost:
        """Opt in, if it takes much more than a linear model. A run starts no more fits at once than memory holds."""
        return Cost(1e-7 * rows * width, 3 * 4 * rows * width)

    def wants_frames(self) -> bool:
        """Opt in to `Features.frames`."""
        return False
