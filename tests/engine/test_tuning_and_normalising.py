import pytest

import serbench
from support import PITCH_HZ, SPEAKERS, tone, work, write_audio


def test_a_value_is_chosen_on_grouped_inner_folds_and_recorded(study):
    study.plugin("""
        from serbench_plugins.classifiers.lr import LogisticRegression
        from serbench_plugins.classifiers.majority import Majority

        class Switch(serbench.Classifier):
            learns: bool

            def fit(self, training, seed):
                assert len(training.emotions) in (2 * 18, 2 * 27)  # whole speakers of the training fold, with copies
                return (LogisticRegression() if self.learns else Majority()).fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"switch": Switch}
    """)
    classifiers = [
        {"switch": {"learns": {"tune": [False, True]}}},
        {"svm": {"kernel": {"grid": ["rbf", "linear"]}, "C": {"tune": [1, 2]}}},
    ]
    study.write({"conditions": {"noisy": ["white_noise"]}}, train=[["clean", "noisy"]], classifiers=classifiers)
    for results in (study.run(), study.run()):
        assert results.scores[["classifier", "tuned", "uar"]].values.tolist() == [
            ["switch(learns={tune: [false, true]})", "learns=true in 4 folds", 1],
            ["svm(C={tune: [1, 2]}, kernel=rbf)", "C=1 in 4 folds", 1],
            ["svm(C={tune: [1, 2]})", "C=1 in 4 folds", 1],
        ]
        assert results.record["tuned"][0]["chosen_by_fold"] == dict.fromkeys("0123", "learns=true")


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"classifiers": [{"svm": {"C": {"tune": [1, -1]}}}]}, "greater than 0"),
        ({"classifiers": [{"svm": {"C": {"tune": []}}}]}, "should be a list"),
        ({"features": [{"mfcc_d_a": {"spectrum": {"tune": ["power"]}}}]}, "only a classifier's"),
        ({"normalize": "speakers"}, "'none', 'speaker' or 'corpus'"),
    ],
)
def test_what_cannot_be_tuned_or_normalised_is_refused(study, lists, message):
    assert message in str(study.write(**lists).refusal())


def test_normalising_removes_a_speakers_offset_and_is_marked_and_ranked_apart(study):
    """The emotion is in the level alone, and each speaker's level is far from the others'."""
    for number, speaker in enumerate(SPEAKERS):
        for step, letter in enumerate(PITCH_HZ):
            for text in range(3):
                samples = tone(seed=text + 3 * number) * 0.7**step * 0.2**number
                write_audio(study.emodb / f"{speaker}a{text:02}{letter}a.wav", samples, subtype="FLOAT")
    lists = {"corpora": ["emodb"], "features": ["mfcc_d_a"], "classifiers": ["lr", "gmm"]}
    experiments = {way: lists | {"normalize": way} for way in ("none", "speaker", "corpus")}
    done = study.write({"experiments": experiments}).cli("run", study.file, "--out", "out")
    results = serbench.Results("out")
    uars = results.scores.groupby("normalize")["uar"]
    assert uars.min()["speaker"] > 0.85
    assert uars.max()[["none", "corpus"]].max() < 0.6
    assert work(results) == (72, 24)
    assert done.stdout.count("using unlabelled test audio") == 2 * 2  # leaderboards and summaries
    assert serbench.train("out", out="leader")["normalize"] == "none"

    serbench.train("out", out="model", experiment="speaker", classifier="lr")
    with pytest.raises(serbench.InputError, match="at least 10"):
        serbench.predict("model", study.emodb / "03a00Wa.wav")


def test_an_inner_list_of_features_is_concatenated(study):
    study.plugin("""
        from serbench_plugins.classifiers.majority import Majority

        class Wide(Majority):
            def fit(self, training, seed):
                vectors = training.features.vectors
                assert vectors.shape[1] == 78 + 80 and (50 < vectors[:, 78 + 39]).all()  # the mean pitch
                return super().fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"wide": Wide}
    """)
    scores = study.write(features=[["mfcc_d_a", "mfcc_pitch"], "mfcc_d_a"], classifiers=["wide"]).run().scores
    assert scores[["features", "status"]].values.tolist() == [["mfcc_d_a+mfcc_pitch", "ok"], ["mfcc_d_a", "failed"]]
