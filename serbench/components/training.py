"""What a classifier or a system is given to learn from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from serbench.tasks.kinds import TASKS
from serbench.tasks.values import Prediction, Targets, TaskKind

DEV_FOLDS = 6  # one of which is held out


@dataclass(frozen=True)
class Features:
    """Some clips' features: unscaled float32 `vectors` (clips, values).

    `frames` has a (frames, values) array per clip, read from the cache on access. It is None unless the classifier
    wants frames and the feature set has them. For a system that is fed `audio`, each clip's samples are decoded and
    augmented on access, and the vectors have no values.
    """

    vectors: np.ndarray
    frames: Sequence[np.ndarray] | None = None
    audio: Sequence[np.ndarray] | None = None

    def take(self, rows: np.ndarray) -> "Features":
        """The clips at these positions."""
        frames, audio = (None if each is None else _Selection(each, rows) for each in (self.frames, self.audio))
        return Features(self.vectors[rows], frames, audio)


@dataclass(frozen=True)
class _Selection(Sequence[np.ndarray]):
    clips: Sequence[np.ndarray]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return _Selection(self.clips, self.rows[index]) if isinstance(index, slice) else self.clips[self.rows[index]]


@dataclass(frozen=True)
class Training:
    """A training fold, with a row per copy of a clip.

    For categories, `emotions` has each row's class, whichever column that is from. For any task, `targets` has a column
    for each of the `names`.

    Rows with the same number in `recordings` are copies of one recording. `groups` is what an inner split must keep
    together: the speaker where the outer fold holds speakers out and several are left, else the recording.
    `scaled` is set by a classifier that feeds another, to say that it has scaled and weighted the columns itself.
    """

    features: Features
    emotions: np.ndarray
    recordings: np.ndarray
    groups: np.ndarray
    scaled: bool = False
    task: TaskKind = "categories"
    metric: str | None = None
    """The experiment's ranked metric. By default, the task's own."""
    numbers: Targets | None = None
    """The ratings, or the shares of votes."""
    dev: "Training | None" = None
    """The split's own dev set, if it has one. See `with_dev`."""
    count_epochs: Callable[[int], Iterable[int]] = range
    """Set by the engine. See `epochs`."""

    @property
    def audio(self) -> Sequence[np.ndarray]:
        """For a system: each row's samples."""
        if self.features.audio is None:
            raise AttributeError("only a system that must be fed audio has training.audio")
        return self.features.audio

    def epochs(self, count: int) -> Iterable[int]:
        """`range(count)`, shown in the run's progress. A probe cuts it short."""
        return self.count_epochs(count)

    @property
    def names(self) -> np.ndarray:
        """The sorted classes, the ratings, or the emotions that were voted on."""
        return np.unique(self.emotions) if self.numbers is None else np.array(self.numbers.names)

    @property
    def targets(self) -> np.ndarray:
        """(rows, names): 1 for a row's class and 0 for the others; its ratings; or its shares of the votes."""
        if self.numbers is None:
            return (self.emotions[:, None] == self.names).astype(float)
        return self.numbers.values

    def take(self, rows: np.ndarray) -> "Training":
        """The rows at these positions."""
        return replace(
            self,
            features=self.features.take(rows),
            emotions=self.emotions[rows],
            recordings=self.recordings[rows],
            groups=self.groups[rows],
            numbers=self.numbers and self.numbers.take(rows),
        )

    def inner_folds(self, folds: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """(rows to fit on, rows held out), for `folds` folds or one per group if there are fewer.

        Groups stay whole, and are dealt class by class, which stratifies them where a group is a recording.
        """
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        shuffled = np.random.default_rng(seed).permutation(len(first))
        dealt = shuffled[np.argsort(self.emotions[first][shuffled], kind="stable")]
        fold = np.empty(len(first), int)
        fold[dealt] = np.arange(len(first)) % folds
        for held_out in range(min(folds, len(first))):
            yield np.flatnonzero(fold[group] != held_out), np.flatnonzero(fold[group] == held_out)

    def with_dev(self, seed: int) -> tuple["Training", "Training"]:
        """(rows to fit on, a dev set): the split's own dev set, or else about a sixth of the groups held out.

        The rows to fit on keep every class. The dev set never has a test clip.
        """
        if self.dev is not None:
            return replace(self, dev=None), self.dev
        fitted, held_out = next(self.inner_folds(DEV_FOLDS, seed))
        is_met = np.isin(self.emotions[held_out], self.emotions[fitted])
        return self.take(np.union1d(fitted, held_out[~is_met])), self.take(held_out[is_met])

    def merit(self, prediction: Prediction) -> float:
        """How good a prediction for these rows is by the ranked metric, signed so that higher is better."""
        task = TASKS[self.task]
        metric = self.metric or task.default_metric.name
        if self.numbers is not None:
            return task.merit(metric, self.numbers, np.asarray(prediction.scores, float))
        labels = np.concatenate([self.emotions, np.asarray(prediction.emotions).astype(str)])
        names, positions = np.unique(labels, return_inverse=True)
        truth, predicted = np.split(positions, 2)
        return task.merit(metric, Targets(tuple(names), truth), predicted)


@dataclass(frozen=True, eq=False)
class TrainingLabels:
    """All that a `Training` has beside features, with a row per clip: before its copies are stacked."""

    task: TaskKind
    targets: Targets
    recordings: np.ndarray
    groups: np.ndarray

    def training(self, features: Features, metric: str, dev: Training | None = None) -> Training:
        """`features` has all the clips under one chain of augmenters, then all under the next."""
        rows = np.resize(np.arange(len(self.groups)), len(features.vectors))
        task, targets = TASKS[self.task], self.targets.take(rows)
        return Training(
            features,
            task.classes(targets),
            self.recordings[rows],
            self.groups[rows],
            task=self.task,
            metric=metric,
            numbers=targets if task.scores_are_answers else None,
            dev=dev,
        )
