"""Reading each task's targets from the columns of manifests."""

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench.tasks.categories import Categories
from serbench.tasks.labels import LabelChoice
from serbench.tasks.ratings import Ratings
from serbench.tasks.votes import Votes

NO_CHOICE = LabelChoice()


def label(task, choice=NO_CHOICE, ranges=None, **columns):
    clips = pd.DataFrame(columns)
    clips = clips.assign(utterance=[f"clip{row}" for row in clips.index], corpus=clips.get("corpus", "one"))
    clips["emotion"] = clips.get("emotion", "")
    dataset, corpora = pd.factorize(clips["corpus"])
    return task.label(clips, dataset, choice, ranges or {corpus: {} for corpus in corpora})


def test_any_column_gives_categories_and_a_clip_without_one_is_lacking():
    found = label(Categories("Take"), take=[1.0, np.nan, 2.0, 1.0])
    assert (found.targets.names, found.targets.values.tolist()) == (("1", "2"), [0, 1, 0])
    assert found.lacking.tolist() == [False, True, False, False]


def test_emotions_choose_among_the_targets_classes_if_it_has_them_and_else_among_clips():
    columns = {"emotion": ["anger", "anger", "fear"], "heard": ["Sad", "angry", "happy"], "sex": ["f", "m", "m"]}
    choice = LabelChoice({"happiness": "anger"}, ["anger", "sadness"])
    assert label(Categories("heard"), choice, **columns).targets.values.tolist() == [1, 0, 0]
    assert label(Categories("sex"), choice, **columns).kept.tolist() == [True, True, False]


def test_a_speaker_id_belongs_to_its_corpus():
    clips = pd.DataFrame({"corpus": ["a", "b"], "speaker": ["01", "01"], "emotion": ""})
    assert Categories("speaker").label(clips, np.zeros(2, int), NO_CHOICE, {}).targets.names == ("a/01", "b/01")


@pytest.mark.parametrize(
    ("values", "doubted"),
    [(np.arange(200) / 8, True), (np.arange(200) % 40, False), (np.arange(200) ** 2 // 999, True)],
)
def test_ratings_as_categories_are_doubted_and_numbered_sentences_are_not(values, doubted):
    doubts = list(Categories("x").doubts(pd.DataFrame({"x": values, "emotion": ""}), NO_CHOICE))
    assert ["target: {ratings: [x]}" in doubt for doubt in doubts] == ([True] if doubted else [])


def test_ratings_keep_their_units_in_one_corpus_and_need_them_all():
    found = label(Ratings(("a", "v")), a=["1,5", "2", "NA", "4"], v=["7", "6", "5", "3e0"])
    assert found.targets.values.tolist() == [[1.5, 7], [2, 6], [4, 3]]
    assert found.lacking.tolist() == [False, False, True, False]


def test_across_corpora_ratings_come_onto_one_scale_from_the_declared_ranges():
    columns = {"corpus": ["x", "x", "y", "y"], "a": [2, 4, 7, 4]}
    ranges = {"x": {"a": (1, 5)}, "y": {"A": (7, 1)}}
    assert label(Ratings(("a",)), ranges=ranges, **columns).targets.values.ravel().tolist() == [0.25, 0.75, 0, 0.5]
    with pytest.raises(serbench.InputError, match="y does not say what range its a has"):
        label(Ratings(("a",)), ranges=ranges | {"y": {}}, **columns)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1", "high"], "clip1 of one has 'high'"),
        (["1,250", "2,500"], "decimals or thousands"),
        (["1", "99"], "outside its range of 1 to 5"),
        (["3", "3"], "one value of a only"),
        (["", "NA"], "no clip"),
    ],
)
def test_ratings_that_cannot_be_meant_are_refused(values, message):
    with pytest.raises(serbench.InputError, match=message):
        label(Ratings(("a",)), ranges={"one": {"a": (1, 5)}}, a=values)


def test_votes_become_shares_with_ties_kept_and_relabelled_ones_added_up():
    columns = {"votes_happy": ["1", "", "0"], "votes exc": ["1", "3", "0"], "votes_sad": ["2", "1", ""]}
    found = label(Votes(), LabelChoice({"excitement": "happiness"}), votes_total=["4", "4", "0"], **columns)
    assert found.targets.names == ("happiness", "sadness")
    assert found.targets.values.tolist() == [[0.5, 0.5], [0.75, 0.25]]
    assert found.lacking.tolist() == [False, False, True]


def test_across_corpora_only_the_votes_for_shared_emotions_count():
    found = label(Votes(), corpus=["x", "y"], votes_anger=[1, 1], votes_fear=[1, 3], votes_calm=[2, np.nan])
    assert found.targets.values.tolist() == [[0.5, 0.5], [0.25, 0.75]]
    assert "calm" in found.notes[0]
