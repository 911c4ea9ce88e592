"""Drawing a split's folds, and the smaller training sets of a learning curve."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from serbench.components.configured import Configured
from serbench.components.seeding import seeded
from serbench.components.split import Fold, Split
from serbench.errors import InputError, blaming, count
from serbench.notices import Notices
from serbench.planning.audit import Audit, Sides
from serbench.planning.clips import LabelledClips
from serbench.planning.subsets import CheckedFold, PackedMask


class _Drawn(NamedTuple):
    """A fold as its split gave it, over the clips that the split sees."""

    train: PackedMask
    tests: dict[str, PackedMask]
    dev: PackedMask | None

    @classmethod
    def of(cls, fold: Fold, size: int) -> "_Drawn":
        train, tested, *dev = fold
        named = tested if isinstance(tested, Mapping) else {"": tested}
        tests = {name: _mask(side, size) for name, side in named.items()}
        return cls(_mask(train, size), tests, _mask(dev[0], size) if dev else None)


def draw_folds(
    clips: LabelledClips, split: Configured[Split], seed: int, shares: Sequence[float] = (1.0,)
) -> tuple[list[CheckedFold], Notices]:
    """The split sees each distinct recording once. Clips that share its audio then follow it to its side."""
    table, component = clips.for_split(), split.component
    unknown = table["member"][(table["speaker"] == "") & ~clips.is_extra]
    if unknown.size and component.speaker_independent and not component.across_corpora:
        raise InputError(
            f"{split.label} holds speakers out, but {count(len(unknown), 'clip')} of {unknown.iloc[0]} name no speaker."
            " Give each clip's speaker (for a table, see its `columns` option), or use a split that shares speakers."
        )
    audit = Audit(clips, component.speaker_independent, trusts_makers=component.by_its_makers)
    divided = np.flatnonzero(~clips.is_extra)
    if component.by_its_makers:
        table, first, follows = (
            table.assign(recording=audit.recording),
            np.arange(len(divided)),
            np.arange(len(divided)),
        )
    else:
        _, first, follows = np.unique(audit.recording[divided], return_index=True, return_inverse=True)
    seen = table.iloc[divided[first]].reset_index(drop=True)

    def as_mask(side: PackedMask) -> np.ndarray:
        mask = np.zeros(len(clips), bool)
        mask[divided] = side.unpacked()[follows]
        return mask

    subject = f"{split.label} on {clips.name}"
    folds: list[CheckedFold] = []
    is_used = np.zeros(len(clips), bool)
    with seeded(seed), blaming(subject), warnings.catch_warnings(record=True, action="always") as caught:
        drawn = [_Drawn.of(fold, len(seen)) for fold in islice(component.split(seen, seed), Split.most_folds + 1)]
        if not 0 < len(drawn) <= Split.most_folds:
            remedy = " Use speaker_folds, which holds out several speakers at a time." if drawn else ""
            raise InputError(f"it should give between 1 and {Split.most_folds:,} folds.{remedy}")
        for number, (train, tested, dev) in enumerate(drawn):
            tests = {name: as_mask(side) for name, side in tested.items()}
            sides = Sides(as_mask(train) | clips.is_extra, tests, as_mask(dev) if dev else None)
            is_used |= sides.seen | sides.tested
            folds += _with_shares(audit, audit.check(number, seed, sides), shares)
    notices = Notices(notes=[f"{subject}: {warning.message}" for warning in caught])
    for clip in table[~is_used].itertuples():
        notices.leave_out(clip.member, clip.utterance, f"is in no fold of {split.label}")
    return folds, notices


def whole_fold(clips: LabelledClips, seed: int, share: float) -> CheckedFold:
    """Every clip in training, for a model that will meet new speakers."""
    audit = Audit(clips, claims_independence=True)
    train = audit.training(np.ones(len(clips), bool), by_speaker=not audit.unknown.any())
    return next(_with_shares(audit, CheckedFold(0, seed, 1.0, train, None, []), [share]))


def _with_shares(audit: Audit, fold: CheckedFold, shares: Sequence[float]) -> Iterator[CheckedFold]:
    """Each corpus's speakers are put in one random order, so a smaller share is part of every larger one.

    Where a corpus has one speaker or none, its recordings are drawn instead. `also_train_on` stays whole.
    """
    if list(shares) == [1]:
        yield fold
        return
    clips, rows = audit.clips, fold.train.rows
    rng = np.random.default_rng([fold.seed, fold.number])
    places, sizes = np.zeros(len(rows)), np.ones(len(rows))
    for corpus in np.unique(clips.manifest[rows][~clips.is_extra[rows]]):
        inside = clips.manifest[rows] == corpus
        speakers = audit.speaker[rows[inside]]
        units, unit = np.unique(speakers if np.ptp(speakers) else audit.recording[rows[inside]], return_inverse=True)
        places[inside], sizes[inside] = rng.permutation(len(units))[unit], len(units)
    for share in shares:
        try:
            yield audit.narrowed(fold, rows[places < np.maximum(np.floor(share * sizes + 0.5), 1)], share)
        except InputError as error:
            raise InputError(f"with a train_share of {share:g}, fold {fold.number} {error}") from None


def _mask(side: Any, size: int) -> PackedMask:
    rows = np.asarray(side)
    if rows.dtype == bool and rows.shape == (size,):
        return PackedMask.of(rows)
    mask = np.zeros(size, bool)
    if rows.size:
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= size:
            raise InputError(f"a side of a fold should be a mask of {size} booleans, or row positions below {size}")
        mask[rows] = True
        if np.count_nonzero(mask) < len(rows):
            raise InputError("a side of a fold lists a row twice")
    return PackedMask.of(mask)
