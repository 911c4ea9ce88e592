"""The audit of folds, on a table with no audio."""

import numpy as np
import pytest

import serbench
from serbench.authoring.samples import labelled_clips
from serbench.components.configured import Configured
from serbench.planning.folds import draw_folds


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
