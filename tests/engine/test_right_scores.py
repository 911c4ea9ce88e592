"""The rules that make a score right, tried through whole runs."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from support import OTHER_SPEAKERS, PITCH_HZ, SPEAKERS, tone, write_audio, write_emodb

NEAREST = """
    from sklearn.neighbors import KNeighborsClassifier

    class Nearest(serbench.Classifier):
        def build(self, seed):
            return KNeighborsClassifier(1)

    @serbench.hookimpl
    def serbench_classifiers():
        return {"nearest": Nearest}
"""
SPLIT = """
    class Mine(serbench.Split):
        speaker_independent = {claim}
        across_corpora = {across}

        def split(self, clips, seed):
            rows = np.arange(len(clips))
            {body}

    @serbench.hookimpl
    def serbench_splits():
        return {{"mine": Mine}}
"""


def split_plugin(study, body, claim=True, across=False):
    study.plugin(SPLIT.format(body=body, claim=claim, across=across))


def test_shuffled_labels_score_at_chance_even_with_stacked_noisy_copies(study):
    """Each clip has a pitch of its own, so a nearest neighbour would find any copy of it that leaked into training."""
    shutil.rmtree(study.emodb)
    rng = np.random.default_rng(1)
    names = [f"{speaker}a{text:02}{letter}a" for speaker in SPEAKERS for letter in PITCH_HZ for text in range(15)]
    for number, (name, hz) in enumerate(zip(names, rng.permutation(np.geomspace(100, 1500, len(names))), strict=True)):
        write_audio(study.emodb / f"{name}.wav", tone(hz, seed=number))
    study.plugin(NEAREST)
    conditions = {"noisy": [{"white_noise": {"snr_db": [40, 45, 50]}}]}
    study.write(
        {"conditions": conditions},
        split=["leave_one_speaker_out", "holdout"],
        train=[["clean", "noisy"]],
        test=["clean", "noisy"],
        classifiers=["nearest", "lr", {"svm": {"kernel": "rbf", "C": 100}}],
    )
    scores = study.run().scores
    assert len(scores) == 2 * 4 * 3
    assert scores["uar"].between(1 / 3 - 0.13, 1 / 3 + 0.13).all(), scores["uar"].tolist()


def test_identical_audio_stays_on_one_side_under_any_split(study):
    for file in list(study.emodb.glob("*a.wav")):
        shutil.copy(file, file.with_stem(file.stem[:-1] + "b"))
    split_plugin(study, "yield rows % 2 == 0, rows % 2 == 1", claim=False)
    results = study.write(split=["mine", "holdout"]).run()
    sources = results.predictions.assign(source=lambda table: table["utterance"].str[:-1])
    assert (sources.groupby(["split", "fold", "source"]).size() == 2).all()
    assert results.scores["speakers_shared"].all()
    assert any("copies of one recording" in note for note in results.record["notes"])


def test_identical_audio_under_two_speakers_is_left_out_and_listed(study):
    shutil.copy(study.emodb / "03a00Wa.wav", study.emodb / "08a00Wa.wav")
    results = study.write().run()
    assert {entry["item"] for entry in results.record["left_out"]} == {"03a00Wa", "08a00Wa"}
    assert results.scores["n"].item() == 34


@pytest.mark.parametrize(
    ("body", "claim", "message"),
    [
        ("yield rows % 2 == 0, rows % 2 == 1", True, "speaker 03 (emodb) is on both sides"),
        ("yield rows, rows[:5]", False, "the audio of 03a00Na (emodb) is on both sides"),
        ("yield rows, []", False, "no test clips"),
        ("yield rows[1:], [-1]", False, "row positions"),
        ("yield clips.emotion == 'anger', clips.emotion != 'anger'", False, "one emotion only"),
        ("return []", True, "between 1 and"),
        ("yield rows[1 // 0], rows", True, "ZeroDivisionError"),
    ],
)
def test_an_unsound_plugin_split_is_stopped(study, body, claim, message):
    split_plugin(study, body, claim)
    assert message in str(study.write(split="mine").refusal())


def test_the_same_audio_in_two_corpora_never_passes_as_transfer(study):
    split_plugin(study, "yield clips.corpus == 'emodb', clips.corpus != 'emodb'", across=True)
    study.write(split="mine", corpora=["emodb", {"emodb": {"name": "again"}}])
    assert "share 36 recordings" in str(study.refusal())


def test_one_fit_serves_every_test_corpus_over_the_shared_emotions(study):
    write_emodb(study.data / "second", OTHER_SPEAKERS, seed=1)
    for file in write_emodb(study.data / "third", ["15", "16"], seed=2).glob("*Ta.wav"):
        file.unlink()
    split_plugin(study, "yield clips.corpus == 'emodb', clips.corpus != 'emodb'", across=True)
    corpora = ["emodb", {"emodb": {"name": "second"}}, {"emodb": {"name": "third"}}]
    results = study.write(split="mine", corpora=corpora, classifiers=["lr"]).run()
    assert results.record["work"]["fits"] == 1
    assert results.scores[["train_corpus", "test_corpus", "uar"]].values.tolist() == [
        ["emodb", "second", 1.0],
        ["emodb", "third", 1.0],
    ]
    assert set(results.predictions["emotion"]) == {"anger", "neutral"}


def test_predictions_do_not_depend_on_workers_cache_state_or_data_path(study, tmp_path, own_workers):
    study.plugin("""
        from sklearn.ensemble import RandomForestClassifier

        class Careless(serbench.Classifier):
            def build(self, seed):
                return RandomForestClassifier(3)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"careless": Careless}
    """)
    top = {"conditions": {"loud": [{"white_noise": {"snr_db": [-20, -10]}}]}}
    lists = {"train": ["loud"], "classifiers": ["lr", "svm", "careless"], "keep_scores": True}
    one = study.write(top, test=["clean", "loud"], **lists).run(jobs=1, cache=tmp_path / "one").predictions
    moved = shutil.copytree(study.data, tmp_path / "elsewhere")
    study.write(top, test=["loud"], **lists).run(jobs=2, data=moved)
    two = study.write(top, test=["clean", "loud"], **lists).run(jobs=2, data=moved).predictions
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    other_seed = study.write(top | {"seed": 1}, test=["clean", "loud"], **lists).run().predictions
    assert not one["score_anger"].equals(other_seed["score_anger"])


def test_scores_equal_scikit_learns_on_the_predictions(study):
    for file in study.emodb.glob("0[89]*Ta.wav"):
        file.unlink()
    (study.emodb / "03a00Wa.wav").rename(study.emodb / "03a00La.wav")  # absent from training when it is tested
    top = {"conditions": {"loud": [{"white_noise": {"snr_db": [-5, 10]}}]}}
    results = study.write(top, test=["clean", "loud"], classifiers=["lr", "majority"]).run()
    assert len(results.scores) == 6
    for cell, rows in results.predictions.groupby("cell"):
        score, truth, guess = results.scores.loc[cell], rows["emotion"], rows["predicted"]
        macro = {"labels": sorted(set(truth)), "average": "macro", "zero_division": 0}
        assert (score["test"], score["classifier"]) == (rows["test"].iloc[0], rows["classifier"].iloc[0])
        assert score["uar"] == pytest.approx(metrics.recall_score(truth, guess, **macro))
        assert score["precision"] == pytest.approx(metrics.precision_score(truth, guess, **macro))
        assert score["f1"] == pytest.approx(metrics.f1_score(truth, guess, **macro))
        assert score["accuracy"] == pytest.approx(metrics.accuracy_score(truth, guess))
        assert score["fold_error"] == pytest.approx((truth != guess).groupby(rows["fold"]).mean().mean())
        assert score["n"] == rows["utterance"].nunique()


def test_a_classifier_is_given_frames_and_groups_that_keep_copies_together(study):
    study.plugin("""
        from serbench_plugins.classifiers.majority import Majority

        class Inspector(Majority):
            groups: int

            def wants_frames(self):
                return True

            def fit(self, training, seed):
                means = np.array([frames.mean(axis=0) for frames in training.features.frames])
                np.testing.assert_allclose(means, training.features.vectors[:, :39], atol=1e-4)
                assert set(np.bincount(training.recordings)) == {3}
                assert len(set(zip(training.recordings, training.groups, training.emotions))) == 27
                assert len(set(training.groups)) == self.groups
                return super().fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"inspector": Inspector}
    """)
    scores = (
        study.write(
            {"conditions": {"noisy": [{"white_noise": {"snr_db": [10, 20]}}]}},
            train=[["clean", "noisy"]],
            split=["speaker_folds", "holdout"],
            classifiers=[{"inspector": {"groups": {"grid": [3, 27]}}}],
        )
        .run()
        .scores
    )
    assert scores[scores["status"] == "ok"][["split", "classifier"]].values.tolist() == [
        ["speaker_folds", "inspector(groups=3)"],
        ["holdout", "inspector(groups=27)"],
    ]


def test_relabelling_comes_before_the_choice_of_emotions(study):
    results = study.write(relabel={"Sad": "low"}, emotions=["Angry", "low"]).run()
    assert set(results.predictions["emotion"]) == {"anger", "low"}
    assert results.scores["chance"].item() == 0.5
