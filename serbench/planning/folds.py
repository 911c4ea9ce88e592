"""Drawing a split's folds, and checking every one of them, whichever plugin made it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from serbench.components.split import Split
from serbench.corpus.manifest import Manifest
from serbench.errors import InputError, blaming, count
from serbench.notices import Notices
from serbench.planning.pools import Pool
from serbench.planning.sources import source_recordings
from serbench.registry import Choice
from serbench.work.components import seed_globals
from serbench.work.fitting import Targets

MOST_FOLDS = 10_000


@dataclass(frozen=True, eq=False)
class Side:
    """The clips on one side of a fold, as ascending rows of their pool."""

    pool: Pool
    rows: np.ndarray

    @cached_property
    def parts(self) -> list[tuple[Manifest, np.ndarray]]:
        """Each corpus on this side, with the rows of its manifest."""
        manifest, row = self.pool.manifest[self.rows], self.pool.row[self.rows]
        return [(self.pool.manifests[position], row[manifest == position]) for position in np.unique(manifest)]

    @cached_property
    def name(self) -> str:
        return "+".join(self.pool.datasets[position].name for position in np.unique(self.pool.dataset[self.rows]))


@dataclass(frozen=True, eq=False)
class CheckedFold:
    """`tests` has a side per test corpus, with whether it shares a speaker with training."""

    number: int
    train: Side
    targets: Targets
    tests: dict[Side, bool]


def draw_folds(pool: Pool, split: Choice[Split], seed: int, notices: Notices) -> list[CheckedFold]:
    """The split sees each distinct recording once. Clips that share its audio then follow it to its side."""
    clips = pool.for_split()
    if split.component.speaker_independent and (unknown := clips["member"][clips["speaker"] == ""]).size:
        raise InputError(
            f"{split.label} holds speakers out, but {count(len(unknown), 'clip')} of {unknown.iloc[0]} name no speaker."
            " Give each clip's speaker (for a table, see its `columns` option), or use a split that shares speakers."
        )
    source = source_recordings(pool)
    distinct = clips.iloc[np.unique(source, return_index=True)[1]].reset_index(drop=True)
    audit = _Audit(pool, split.component.speaker_independent, source)
    seed_globals(seed)
    with (
        blaming(subject := f"{split.label} on {pool.name}"),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        drawn = islice(split.component.split(distinct.copy(), seed), MOST_FOLDS + 1)
        sides = [tuple(_mask(side, len(distinct))[source] for side in fold) for fold in drawn]
        if not 0 < len(sides) <= MOST_FOLDS:
            raise InputError(f"it should give between 1 and {MOST_FOLDS:,} folds")
        folds = [audit.check(number, train, test) for number, (train, test) in enumerate(sides)]
    for warning in caught:
        notices.note(f"{subject}: {warning.message}")
    for clip in clips[~np.any(sides, axis=(0, 1))].itertuples():
        notices.leave_out(clip.member, clip.utterance, f"is in no fold of {split.label}")
    return folds


def whole_fold(pool: Pool) -> CheckedFold:
    """Every clip in training, for a model that will meet new speakers."""
    audit = _Audit(pool, True, source_recordings(pool))
    targets = audit.targets(np.ones(len(pool.clips), bool), by_speaker=not audit.unknown.any())
    return CheckedFold(0, Side(pool, np.arange(len(pool.clips))), targets, {})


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
    def __init__(self, pool: Pool, claims_independence: bool, source: np.ndarray) -> None:
        clips = pool.clips
        self.pool = pool
        self.claims_independence = claims_independence
        self.emotions, self.emotion = np.unique(clips["emotion"].to_numpy(str), return_inverse=True)
        self.recording = source
        self.unknown = (clips["speaker"] == "").to_numpy()
        self.speaker = clips.groupby(["corpus", "speaker"], sort=False).ngroup().to_numpy()

    def check(self, number: int, train: np.ndarray, test: np.ndarray) -> CheckedFold:
        if not train.any() or not test.any():
            raise InputError(f"fold {number} has no {'test' if train.any() else 'training'} clips")
        if (leaked := test & np.isin(self.recording, self.recording[train])).any():
            raise InputError(f"fold {number} leaks: the audio of {self._first(leaked, 'utterance')} is on both sides")
        # A clip with no speaker may be anyone's in its corpus.
        corpus = self.pool.manifest
        unknown = np.isin(corpus, corpus[train & self.unknown]) | self.unknown & np.isin(corpus, corpus[train])
        shared = test & (np.isin(self.speaker, self.speaker[train]) | unknown)
        if shared.any() and self.claims_independence:
            raise InputError(
                f"fold {number} leaks: speaker {self._first(shared, 'speaker')} is on both sides, though the split"
                " claims to be speaker-independent. Fix it, or set `speaker_independent = False` in its class."
            )
        targets = self.targets(train, by_speaker=not shared.any())
        if len(targets.emotions) < 2:
            raise InputError(f"fold {number} would train on one emotion only ({targets.emotions[0]})")
        return CheckedFold(number, Side(self.pool, np.flatnonzero(train)), targets, dict(self._tests(test, shared)))

    def targets(self, train: np.ndarray, by_speaker: bool) -> Targets:
        present, emotion = np.unique(self.emotion[train], return_inverse=True)
        by_speaker = by_speaker and len(np.unique(self.speaker[train])) > 1
        recording, group = (
            pd.factorize(codes[train])[0] for codes in (self.recording, self.speaker if by_speaker else self.recording)
        )
        return Targets(tuple(self.emotions[present].tolist()), emotion, recording, group)

    def _tests(self, test: np.ndarray, shared: np.ndarray) -> Iterator[tuple[Side, bool]]:
        corpus = self.pool.dataset
        for position in np.unique(corpus[test]):
            rows = np.flatnonzero(test & (corpus == position))
            yield Side(self.pool, rows), bool(shared[rows].any())

    def _first(self, mask: np.ndarray, column: str) -> str:
        clip = self.pool.clips.iloc[int(mask.argmax())]
        return f"{clip[column]} ({clip['corpus']})"
