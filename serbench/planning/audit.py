"""Checking every fold for leaks, whichever plugin made it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from serbench.components.training import TrainingLabels
from serbench.errors import InputError
from serbench.planning.clips import LabelledClips
from serbench.planning.sources import source_recordings
from serbench.planning.subsets import CheckedFold, LabelledSubset, TestSubset
from serbench.tasks.values import Targets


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
            training = self.training(np.flatnonzero(sides.train), by_speaker)
        except InputError as error:
            raise InputError(f"fold {number} {error}") from None
        dev = None if sides.dev is None else self._dev(np.flatnonzero(sides.dev), training)
        return CheckedFold(number, seed, 1.0, training, dev, tests)

    def narrowed(self, fold: CheckedFold, rows: np.ndarray, share: float) -> CheckedFold:
        """With only these of its training rows."""
        training = self.training(rows, by_speaker=not any(test.shares_speakers for test in fold.tests))
        return replace(fold, share=share, train=training, dev=fold.dev and self._dev(fold.dev.rows, training))

    def _refuse_shared_audio(self, number: int, side: np.ndarray, other: np.ndarray) -> None:
        if (leaked := side & np.isin(self.recording, self.recording[other])).any():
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
        by_corpus = [np.flatnonzero(test & (corpus == position)) for position in np.unique(corpus[test])]
        return [TestSubset(self.clips, rows, bool(shared[rows].any()), set_name) for rows in by_corpus]

    def _heard(self, test: np.ndarray, seen: np.ndarray) -> np.ndarray:
        return test & ~self.unknown & np.isin(self.speaker, self.speaker[seen])

    def _shared(self, test: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """The test clips whose speaker may be on the other side. A clip with none may be anyone's in its corpus."""
        if self.trusts_makers and (test & self.unknown).sum() < test.sum() / 2:
            return self._heard(test, seen)
        corpus = self.clips.manifest
        corpus_has_unknown = np.isin(corpus, corpus[seen & self.unknown])
        is_unknown_of_corpus = self.unknown & np.isin(corpus, corpus[seen])
        return self._heard(test, seen) | (test & (corpus_has_unknown | is_unknown_of_corpus))

    def training(self, rows: np.ndarray, by_speaker: bool) -> LabelledSubset:
        return self._labelled(rows, self.clips.task.for_training(self.clips.targets.take(rows)), by_speaker)

    def _dev(self, rows: np.ndarray, training: LabelledSubset) -> LabelledSubset | None:
        """Less any clip of a class that is not trained on."""
        task, targets = self.clips.task, self.clips.targets
        untrained = task.untrained(targets, training.labels.targets.names)
        rows = rows[~np.isin(task.classes(targets.take(rows)), list(untrained))]
        return self._labelled(rows, targets.take(rows), by_speaker=True) if len(rows) else None

    def _labelled(self, rows: np.ndarray, targets: Targets, by_speaker: bool) -> LabelledSubset:
        """A corpus's unknown speakers make one group."""
        recordings = pd.factorize(self.recording[rows])[0]
        speakers = pd.factorize(self.speaker[rows])[0]
        groups = speakers if by_speaker and speakers.any() else recordings
        return LabelledSubset(self.clips, rows, TrainingLabels(self.clips.task.kind, targets, recordings, groups))

    def _first(self, mask: np.ndarray, column: str) -> str:
        clip = self.clips.table.iloc[int(mask.argmax())]
        return f"{clip[column]} ({clip['corpus']})"
