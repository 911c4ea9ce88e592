import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench_plugins.splits.holdout import Holdout
from serbench_plugins.splits.leave_one_speaker_out import LeaveOneSpeakerOut
from serbench_plugins.splits.speaker_folds import SpeakerFolds
from serbench_plugins.splits.speaker_pairs import SpeakerPairs


def corpus(women, men, takes=2):
    people = [(f"w{n}", "female") for n in range(women)] + [(f"m{n}", "male") for n in range(men)]
    rows = [(*person, emotion) for person in people for emotion in ["anger", "anger", "fear"] * takes]
    return pd.DataFrame(rows, columns=["speaker", "sex", "emotion"]).assign(target_class=lambda clips: clips["emotion"])


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_speaker_folds_test_every_clip_once_with_the_sexes_spread(women, men, seed):
    clips = corpus(women, men)
    folds = list(SpeakerFolds().split(clips, seed))
    assert len(folds) == min(5, women + men)
    assert (sum(test.astype(int) for _, test in folds) == 1).all()
    assert not any(set(clips["speaker"][train]) & set(clips["speaker"][test]) for train, test in folds)
    assert np.ptp([clips["speaker"][test & (clips["sex"] == "male")].nunique() for _, test in folds]) <= 1


def test_leave_one_speaker_out_holds_out_each_speaker():
    clips = corpus(2, 1)
    held_out = [set(clips["speaker"][test]) for _, test in LeaveOneSpeakerOut().split(clips, 0)]
    assert held_out == [{"m0"}, {"w0"}, {"w1"}]


@given(st.integers(4, 12), st.floats(0.1, 0.5), st.integers(0, 99))
def test_holdout_is_stratified_with_every_speaker_in_training(speakers, share, seed):
    clips = corpus(speakers, 0)
    folds = list(Holdout(test_share=share).split(clips, seed))
    assert len(folds) == 5
    assert len({test.tobytes() for _, test in folds}) > 1
    for train, test in folds:
        assert clips["speaker"][train].nunique() == speakers
        assert (clips["emotion"][test].value_counts() - share * clips["emotion"].value_counts()).abs().max() < 1


@pytest.mark.parametrize(
    ("split", "clips", "message"),
    [
        (LeaveOneSpeakerOut(), corpus(1, 0), "at least 2 speakers"),
        (SpeakerFolds(folds=10), corpus(2, 2), "at least 10 speakers, and the corpus has 4"),
        (SpeakerPairs(), corpus(4, 0), "4 female and 0 male"),
        (SpeakerPairs(), corpus(2, 2).assign(sex=""), "every speaker's sex"),
        (SpeakerPairs(folds=9), corpus(2, 2), "only 4 pairs"),
        (Holdout(), corpus(1, 0, takes=1), "'fear' has one clip"),
    ],
)
def test_a_split_that_the_corpus_cannot_give_is_refused(split, clips, message):
    with pytest.raises(serbench.InputError, match=message):
        list(split.split(clips, 0))


@given(st.integers(2, 50), st.integers(1, 50), st.integers(0, 99))
def test_speaker_pairs_are_distinct_mixed_and_spread_over_the_speakers(women, men, seed):
    clips = corpus(women, men, takes=1)
    pairs = [tuple(sorted(set(clips["speaker"][test]))) for _, test in SpeakerPairs().split(clips, seed)]
    assert len(set(pairs)) == len(pairs) == min(25, women * men)
    assert {(man[0], woman[0]) for man, woman in pairs} == {("m", "w")}
    assert len({woman for _, woman in pairs}) == min(women, 25)
    assert len({man for man, _ in pairs}) == min(men, 25)
