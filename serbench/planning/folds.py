"""Drawing a split's folds, and checking every one of them, whichever plugin made it."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from serbench.components.configured import Configured
from serbench.components.seeding import seeded
from serbench.components.split import Split
from serbench.components.training import TrainingLabels
from serbench.corpus.manifest import Manifest
from serbench.errors import InputError, blaming, count
from serbench.notices import Notices
from serbench.planning.clips import LabelledClips
from serbench.planning.sources import source_recordings
from serbench.tasks.values import Targets

MOST_FOLDS = 10_000


@dataclass(frozen=True, eq=False)
class Subset:
    """The clips on one side of a fold, as ascending rows."""

    clips: LabelledClips
    rows: np.ndarray

    @cached_property
    def by_manifest(self) -> dict[Manifest, np.ndarray]:
        """Each corpus on this side, with the rows of its manifest."""
        manifest, row = self.clips.manifest[self.rows], self.clips.row[self.rows]
        return {self.clips.manifests[position]: row[manifest == position] for position in np.unique(manifest)}

    @cached_property
    def name(self) -> str:
        return "+".join(self.clips.datasets[position].name for position in np.unique(self.clips.dataset[self.rows]))


@dataclass(frozen=True, eq=False)
class LabelledSubset(Subset):
    """A side whose labels a fit may see: for training, or as its dev set."""

    labels: TrainingLabels


@dataclass(frozen=True, eq=False)
class TestSubset(Subset):
    shares_speakers: bool


@dataclass(frozen=True, eq=False)
class CheckedFold:
    """`tests` has a subset per test corpus."""

    number: int
    train: LabelledSubset
    dev: LabelledSubset | None
    tests: list[TestSubset]


def draw_folds(clips: LabelledClips, split: Configured[Split], seed: int) -> tuple[list[CheckedFold], Notices]:
    """The split sees each distinct recording once. Clips that share its audio then follow it to its side."""
    table = clips.for_split()
    if split.component.speaker_independent and (unknown := table["member"][table["speaker"] == ""]).size:
        raise InputError(
            f"{split.label} holds speakers out, but {count(len(unknown), 'clip')} of {unknown.iloc[0]} name no speaker."
            " Give each clip's speaker (for a table, see its `columns` option), or use a split that shares speakers."
        )
    audit = _Audit(clips, split.component.speaker_independent)
    distinct = table.iloc[np.unique(audit.recording, return_index=True)[1]].reset_index(drop=True)
    subject = f"{split.label} on {clips.name}"
    with seeded(seed), blaming(subject), warnings.catch_warnings(record=True, action="always") as caught:
        drawn = islice(split.component.split(distinct.copy(), seed), MOST_FOLDS + 1)
        masks = [[_mask(side, len(distinct))[audit.recording] for side in fold] for fold in drawn]
        if not 0 < len(masks) <= MOST_FOLDS:
            raise InputError(f"it should give between 1 and {MOST_FOLDS:,} folds")
        folds = [audit.check(number, *sides) for number, sides in enumerate(masks)]
    notices = Notices(notes=[f"{subject}: {warning.message}" for warning in caught])
    is_used = np.any([side for sides in masks for side in sides], axis=0)
    for clip in table[~is_used].itertuples():
        notices.leave_out(clip.member, clip.utterance, f"is in no fold of {split.label}")
    return folds, notices


def whole_fold(clips: LabelledClips) -> CheckedFold:
    """Every clip in training, for a model that will meet new speakers."""
    audit = _Audit(clips, claims_independence=True)
    train = audit.training(np.ones(len(clips), bool), by_speaker=not audit.unknown.any())
    return CheckedFold(0, train, None, [])


def _mask(side: Any, size: int) -> np.ndarray:
    rows = np.asarray(side)
    if rows.dtype == bool and rows.shape == (size,):
        return rows
    mask = np.zeros(size, bool)
    if rows.size:
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= size:
            raise InputError(f"a side of a fold should be a mask of {size} booleans, or row positions below {size}")
        mask[rows] = True
        if mask.sum() < len(rows):
            raise InputError("a side of a fold lists a row twice")
    return mask


class _Audit:
    """Its arguments `train`, `test` and `dev` are masks over the clips."""

    def __init__(self, clips: LabelledClips, claims_independence: bool) -> None:
        self.clips = clips
        self.claims_independence = claims_independence
        self.recording = source_recordings(clips)
        self.unknown = (clips.table["speaker"] == "").to_numpy()
        self.speaker = clips.table.groupby(["corpus", "speaker"], sort=False).ngroup().to_numpy()

    def check(self, number: int, train: np.ndarray, test: np.ndarray, dev: np.ndarray | None = None) -> CheckedFold:
        if not train.any() or not test.any():
            raise InputError(f"fold {number} has no {'test' if train.any() else 'training'} clips")
        seen = train if dev is None else train | dev
        self._refuse_shared_audio(number, test, seen)
        if dev is not None:
            self._refuse_shared_audio(number, dev, train)
        shared = test & self._may_be_heard_in(seen)
        if shared.any() and self.claims_independence:
            raise InputError(
                f"fold {number} leaks: speaker {self._first(shared, 'speaker')} is on both sides, though the split"
                " claims to be speaker-independent. Fix it, or set `speaker_independent = False` in its class."
            )
        try:
            training = self.training(train, by_speaker=not shared.any())
        except InputError as error:
            raise InputError(f"fold {number} {error}") from None
        return CheckedFold(number, training, self._dev(dev, training), self._tests(test, shared))

    def _refuse_shared_audio(self, number: int, side: np.ndarray, other: np.ndarray) -> None:
        if (leaked := side & np.isin(self.recording, self.recording[other])).any():
            raise InputError(f"fold {number} leaks: the audio of {self._first(leaked, 'utterance')} is on both sides")

    def _may_be_heard_in(self, side: np.ndarray) -> np.ndarray:
        """The clips whose speaker is on that side. A clip with no speaker may be anyone's in its corpus."""
        corpus = self.clips.manifest
        is_heard = np.isin(self.speaker, self.speaker[side])
        corpus_has_unknown = np.isin(corpus, corpus[side & self.unknown])
        is_unknown_of_corpus = self.unknown & np.isin(corpus, corpus[side])
        return is_heard | corpus_has_unknown | is_unknown_of_corpus

    def training(self, train: np.ndarray, by_speaker: bool) -> LabelledSubset:
        rows = np.flatnonzero(train)
        return self._labelled(rows, self.clips.task.for_training(self.clips.targets.take(rows)), by_speaker)

    def _dev(self, dev: np.ndarray | None, training: LabelledSubset) -> LabelledSubset | None:
        """Less any clip of a class that is not trained on."""
        if dev is None:
            return None
        task, targets = self.clips.task, self.clips.targets
        untrained = task.untrained(targets, training.labels.targets.names)
        rows = np.flatnonzero(dev & ~np.isin(task.classes(targets), list(untrained)))
        return self._labelled(rows, targets.take(rows), by_speaker=True) if len(rows) else None

    def _labelled(self, rows: np.ndarray, targets: Targets, by_speaker: bool) -> LabelledSubset:
        recordings = pd.factorize(self.recording[rows])[0]
        speakers = pd.factorize(self.speaker[rows])[0]
        groups = speakers if by_speaker and speakers.any() else recordings
        return LabelledSubset(self.clips, rows, TrainingLabels(self.clips.task.kind, targets, recordings, groups))

    def _tests(self, test: np.ndarray, shared: np.ndarray) -> list[TestSubset]:
        corpus = self.clips.dataset
        by_corpus = [np.flatnonzero(test & (corpus == position)) for position in np.unique(corpus[test])]
        return [TestSubset(self.clips, rows, bool(shared[rows].any())) for rows in by_corpus]

    def _first(self, mask: np.ndarray, column: str) -> str:
        clip = self.clips.table.iloc[int(mask.argmax())]
        return f"{clip[column]} ({clip['corpus']})"
