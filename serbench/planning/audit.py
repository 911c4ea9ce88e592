"""Checking every fold for leaks, whichever plugin made it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from serbench.components.training import TrainingLabels
from serbench.errors import InputError
from serbench.execution.cache.digests import digest
from serbench.planning.clips import LabelledClips
from serbench.planning.sources import source_recordings
from serbench.planning.subsets import CheckedFold, LabelledSubset, PackedMask, TestSubset


class Sides(NamedTuple):
    """Masks over the clips. `tests` are by name."""

    train: np.ndarray
    tests: dict[str, np.ndarray]
    dev: np.ndarray | None

    @property
    def seen(self) -> np.ndarray:
        return self.train if self.dev is None else self.train | self.dev

    @property
    def tested(self) -> np.ndarray:
        return np.logical_or.reduce([np.zeros_like(self.train), *self.tests.values()])


class Audit:
    """With `trusts_makers`, a test set whose speakers are mostly known is judged by those."""

    def __init__(self, clips: LabelledClips, claims_independence: bool, trusts_makers: bool = False) -> None:
        self.clips = clips
        self.claims_independence = claims_independence
        self.trusts_makers = trusts_makers
        self.recording = source_recordings(clips)
        self.unknown = (clips.table["speaker"] == "").to_numpy()
        self.speaker = clips.table.groupby(["corpus", "speaker"], sort=False).ngroup().to_numpy()

    def check(self, number: int, seed: int, sides: Sides) -> CheckedFold:
        is_trained = (sides.train & ~self.clips.is_extra).any()
        if not is_trained or not sides.tested.any():
            raise InputError(f"fold {number} has no {'test' if is_trained else 'training'} clips")
        self._refuse_shared_audio(number, sides.tested, sides.seen)
        if sides.dev is not None:
            self._refuse_shared_audio(number, sides.dev, sides.train)
        tests = [test for name, mask in sides.tests.items() for test in self._tests(number, name, mask, sides)]
        try:
            by_speaker = not any(test.shares_speakers for test in tests)
            training = self.training(sides.train, by_speaker)
        except InputError as error:
            raise InputError(f"fold {number} {error}") from None
        dev = None if sides.dev is None else self._dev(sides.dev, training)
        return CheckedFold(number, seed, 1.0, training, dev, tests)

    def narrowed(self, fold: CheckedFold, rows: np.ndarray, share: float) -> CheckedFold:
        """With only these of its training rows."""
        is_kept = np.bincount(rows, minlength=len(self.clips)) > 0
        training = self.training(is_kept, by_speaker=not any(test.shares_speakers for test in fold.tests))
        dev = fold.dev and self._dev(fold.dev.members.unpacked(), training)
        return replace(fold, share=share, train=training, dev=dev)

    def _refuse_shared_audio(self, number: int, side: np.ndarray, other: np.ndarray) -> None:
        if (leaked := _meeting(self.recording, side, other)).any():
            raise InputError(f"fold {number} leaks: the audio of {self._first(leaked, 'utterance')} is on both sides")

    def _tests(self, number: int, name: str, test: np.ndarray, sides: Sides) -> list[TestSubset]:
        shared = self._shared(test, sides.seen)
        if shared.any() and self.claims_independence:
            if self.unknown[shared | sides.seen].any() and not self._heard(test, sides.seen).any():
                raise InputError(f"fold {number} divides clips that name no speaker, so it cannot hold speakers out")
            raise InputError(
                f"fold {number} leaks: speaker {self._first(shared, 'speaker')} is on both sides, though the split"
                " claims to be speaker-independent. Fix it, or set `speaker_independent = False` in its class."
            )
        corpus, set_name = self.clips.dataset, name if len(sides.tests) > 1 else ""
        by_corpus = [test & (corpus == position) for position in np.unique(corpus[test])]
        return [TestSubset(self.clips, PackedMask.of(mask), bool(shared[mask].any()), set_name) for mask in by_corpus]

    def _heard(self, test: np.ndarray, seen: np.ndarray) -> np.ndarray:
        return _meeting(self.speaker, test & ~self.unknown, seen)

    def _shared(self, test: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """The test clips whose speaker may be on the other side. A clip with none may be anyone's in its corpus."""
        if self.trusts_makers and (test & self.unknown).sum() < test.sum() / 2:
            return self._heard(test, seen)
        corpus = self.clips.manifest
        corpus_has_unknown = _meeting(corpus, test, seen & self.unknown)
        is_unknown_of_corpus = _meeting(corpus, test & self.unknown, seen)
        return self._heard(test, seen) | corpus_has_unknown | is_unknown_of_corpus

    def training(self, mask: np.ndarray, by_speaker: bool) -> LabelledSubset:
        return self._labelled(mask, by_speaker, is_training=True)

    def _dev(self, mask: np.ndarray, training: LabelledSubset) -> LabelledSubset | None:
        """Less any clip of a class that is not trained on."""
        task, targets = self.clips.task, self.clips.targets
        if untrained := task.untrained(targets, training.names):
            mask = mask & ~np.isin(task.classes(targets), list(untrained))
        return self._labelled(mask, by_speaker=True, is_training=False) if mask.any() else None

    def _labelled(self, mask: np.ndarray, by_speaker: bool, is_training: bool) -> LabelledSubset:
        labels_of = partial(self._labels, by_speaker=by_speaker, is_training=is_training)
        labels = labels_of(np.flatnonzero(mask))
        names, values = labels.targets
        key = digest(labels.task, names, values.ravel(), labels.recordings, labels.groups)
        return LabelledSubset(self.clips, PackedMask.of(mask), labels_of, names, key)

    def _labels(self, rows: np.ndarray, by_speaker: bool, is_training: bool) -> TrainingLabels:
        """A corpus's unknown speakers make one group."""
        task, targets = self.clips.task, self.clips.targets.take(rows)
        recordings = pd.factorize(self.recording[rows])[0]
        speakers = pd.factorize(self.speaker[rows])[0]
        groups = speakers if by_speaker and speakers.any() else recordings
        return TrainingLabels(task.kind, task.for_training(targets) if is_training else targets, recordings, groups)

    def _first(self, mask: np.ndarray, column: str) -> str:
        clip = self.clips.table.iloc[int(mask.argmax())]
        return f"{clip[column]} ({clip['corpus']})"


def _meeting(numbers: np.ndarray, side: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The clips of `side` whose number is also on the `other` side."""
    met = np.zeros(len(numbers), bool)
    if side.any():
        is_on_other = np.zeros(numbers.max() + 1, bool)
        is_on_other[numbers[other]] = True
        met[side] = is_on_other[numbers[side]]
    return met
