"""The audit of folds, on a table with no audio."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench.authoring.samples import labelled_clips
from serbench.components.configured import Configured
from serbench.planning.folds import draw_folds
from serbench.planning.subsets import PackedMask


def draw(*sides):
    """Each side as its speakers, of the eight."""

    class Given(serbench.Split):
        def split(self, clips, seed):
            np.random.random()
            yield [clips["speaker"].astype(int).isin(side).to_numpy() for side in sides]

    return draw_folds(labelled_clips(1), Configured(None, Given(), "given"), 0)


def test_a_fold_has_three_sides_and_what_is_on_none_is_listed():
    (fold,), notices = draw([0, 1, 2], [3, 4], [5, 6])
    assert [len(side.rows) for side in (fold.train, *fold.tests, fold.dev)] == [36, 24, 24]
    assert {entry.item[0] for entry in notices.left_out} == {"7"}


@pytest.mark.parametrize("sides", [([0, 1], [1, 2]), ([0, 1], [2, 3], [3]), ([0, 1], [2, 3], [1])])
def test_audio_on_any_two_sides_is_a_leak(sides):
    with pytest.raises(serbench.InputError, match="fold 0 leaks"):
        draw(*sides)


def test_drawing_folds_leaves_the_callers_generator_as_it_was():
    np.random.seed(5)
    expected = np.random.random()
    np.random.seed(5)
    draw([0, 1], [2])
    assert np.random.random() == expected


@given(st.lists(st.booleans()))
def test_a_packed_mask_comes_back_whole(values):
    packed = PackedMask.of(np.array(values, bool))
    assert (packed.unpacked().tolist(), packed.size) == (values, sum(values))


def repeated(clips, folds):
    class Repeated(serbench.Split):
        def split(self, clips, seed):
            is_tested = (clips["speaker"].astype(int) == 0).to_numpy()
            return ((np.flatnonzero(~is_tested), is_tested.copy()) for _ in range(folds))

    return draw_folds(clips, Configured(None, Repeated(), "repeated"), 0)


def test_a_fold_takes_less_than_a_byte_for_each_clip():
    few = labelled_clips(1)
    rows = np.resize(np.arange(len(few)), 20_000)
    numbers = {name: getattr(few, name)[rows] for name in ("dataset", "manifest", "row")}
    table = few.table.iloc[rows].assign(file=np.arange(len(rows)).astype(str)).reset_index(drop=True)
    clips = replace(few, table=table, targets=few.targets.take(rows), recording=np.arange(len(rows)), **numbers)
    peaks = []
    for folds in (1, 401):
        tracemalloc.start()
        repeated(clips, folds)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 400 * len(clips)


def test_too_many_folds_are_refused_before_any_is_audited(monkeypatch):
    monkeypatch.delattr("serbench.planning.audit.Audit.check")
    with pytest.raises(serbench.InputError, match="between 1 and 10,000 folds"):
        repeated(labelled_clips(1), 10**9)
