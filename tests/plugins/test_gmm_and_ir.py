import tracemalloc
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy import special, stats

import serbench
from serbench.results.agreement import agreement
from serbench_plugins.classifiers.any_sklearn import Sklearn
from serbench_plugins.classifiers.gmm import Gmm
from serbench_plugins.classifiers.ir import InterpreterOfResponses
from serbench_plugins.classifiers.mixtures import fit_mixture, moments, posteriors
from serbench_plugins.classifiers.svm import Svm

EMOTIONS = np.array(["anger", "fear", "happiness", "neutral"])


def training(vectors, labels, frames=None, copies=1):
    recordings = np.tile(np.arange(len(labels) // copies), copies)
    return serbench.Training(
        serbench.Features(vectors.astype(np.float32), frames), EMOTIONS[labels], recordings, recordings
    )


def accuracy(classifier, train, test):
    return np.mean(classifier.fit(train, 0).predict(test.features).emotions == test.emotions)


def ir(**options):
    return InterpreterOfResponses(**{"first": [Svm(), Gmm()], "second": Svm(kernel="rbf")} | options)


def test_em_recovers_a_known_mixture():
    rng = np.random.default_rng(0)
    weights, means, deviations = (
        np.array([0.3, 0.7]),
        np.array([[-1.5, 1], [1, -0.5]]),
        np.array([[0.3, 0.6], [0.5, 0.2]]),
    )
    source = rng.choice(2, 5000, p=weights)
    rows = rng.normal(means[source], deviations[source]).astype(np.float32)
    truth = special.logsumexp(np.log(weights) + stats.norm.logpdf(rows[:, None], means, deviations).sum(axis=2), axis=1)
    found = posteriors(fit_mixture(rows, 2, 1, rng) @ moments(rows))[1]
    assert np.abs(found - truth).mean() < 0.05


def test_gmm_is_sound_with_1582_dimensions_and_40_clips_a_class():
    rng = np.random.default_rng(0)
    centres = 0.2 * rng.standard_normal((4, 1582))

    def clips():
        labels = np.repeat(np.arange(4), 40)
        vectors = centres[labels] + rng.standard_normal((160, 1582))
        vectors[:, :100] = rng.random((160, 100)) < 0.01  # nearly constant, and constant within most classes
        vectors[:, 100] = 7
        return training(vectors, labels)

    train, test = clips(), clips()
    test.features.vectors[:, 100] = 1e6
    assert accuracy(Gmm(), train, test) > 0.9


def test_gmm_streams_a_52_fold_set_in_bounded_memory():
    class Frames(Sequence):
        def __len__(self):
            return 52 * 120

        def __getitem__(self, clip):
            return np.random.default_rng(clip).random((280, 39), np.float32) + np.float32(clip % 2)

    train = training(np.zeros((52 * 120, 1)), np.arange(52 * 120) % 2, Frames(), copies=52)
    tracemalloc.start()
    model = Gmm().fit(train, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # the frames take 270 MB
    assert model.predict(train.features.take(np.arange(4))).emotions.tolist() == ["anger", "fear"] * 2


def test_ir_beats_two_first_level_models_that_err_on_different_clips():
    """Half the clips show their emotion in the vector alone, and the other half in the frames alone."""
    rng = np.random.default_rng(0)

    def clips():
        labels, in_vector = rng.integers(4, size=400), rng.random(400) < 0.5
        signal = np.eye(4)[labels]
        vectors = 4 * signal * in_vector[:, None] + rng.standard_normal((400, 4))
        frames = 2 * (signal * ~in_vector[:, None])[:, None] + rng.standard_normal((400, 30, 4))
        return training(vectors, labels, list(frames.astype(np.float32)))

    train, test = clips(), clips()
    alone = [accuracy(classifier, train, test) for classifier in (Svm(), Gmm(components=2))]
    assert 0.5 < min(alone) <= max(alone) < 0.7
    assert accuracy(ir(first=[Svm(), Gmm(components=2)]), train, test) > 0.85


@pytest.mark.parametrize("copies", [1, 4])
def test_level_two_learns_from_out_of_fold_responses_so_shuffled_labels_score_at_chance(copies):
    seen = []

    class Spy(Svm):
        def fit(self, training, seed):
            seen.append(training)
            return super().fit(training, seed)

    rng = np.random.default_rng(0)
    labels = np.tile(rng.permutation(160) % 4, copies)
    vectors = np.tile(rng.standard_normal((160, 300)), (copies, 1)) + 0.05 * rng.standard_normal((160 * copies, 300))
    test = training(rng.standard_normal((800, 300)), np.arange(800) % 4)
    assert accuracy(ir(second=Spy(kernel="rbf")), training(vectors, labels, copies=copies), test) == pytest.approx(
        0.25, abs=0.06
    )
    inputs = seen[0].features.vectors
    for responses in (inputs[:, :4], inputs[:, 4:8]):  # in-sample responses, or those to a copy, would all be right
        assert np.mean(responses.argmax(axis=1) == labels) < 0.4
    assert inputs[:, 8:].var(axis=0).sum() == pytest.approx(inputs[:, :8].var(axis=0).sum(), rel=0.01)


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 3)), min_size=2, max_size=40), st.integers(2, 6))
def test_inner_folds_hold_out_every_row_once_and_never_part_a_group(rows, folds):
    groups, labels = np.array(rows).T
    fold = serbench.Training(serbench.Features(np.zeros((len(rows), 1))), EMOTIONS[labels], groups, groups)
    found = list(fold.inner_folds(folds, 0))
    assert len(found) == min(folds, len(set(groups)))
    assert sorted(np.concatenate([held_out for _, held_out in found])) == list(range(len(rows)))
    assert not any(set(groups[fitted]) & set(groups[held_out]) for fitted, held_out in found)


def test_ir_copes_with_an_emotion_that_an_inner_fold_lacks():
    labels = np.array([0] * 20 + [1] * 20 + [2])
    train = training(np.eye(3)[labels] + 0.1 * np.random.default_rng(0).standard_normal((41, 3)), labels)
    assert accuracy(ir(), train, train) > 0.95


def test_every_classifier_runs_with_every_native_feature_set_under_noise(study):
    study.plugin("""
        from sklearn.naive_bayes import GaussianNB

        class Bayes(serbench.Classifier):
            def build(self, seed):
                return GaussianNB()

        @serbench.hookimpl
        def serbench_classifiers():
            return {"bayes": Bayes}
    """)
    forest = {"sklearn": {"estimator": "sklearn.ensemble.RandomForestClassifier", "options": {"n_estimators": 9}}}
    study.write(
        {"conditions": {"noisy": ["room", {"white_noise": {"snr_db": [20, 30]}}]}},
        split={"speaker_folds": {"folds": 2}},
        train=[["clean", "noisy"]],
        test=["noisy"],
        features=["mfcc_d_a", "mfcc_pitch", "ec2010"],
        classifiers=["lr", "svm", "gmm", "ir", {"ir": {"first": ["bayes", forest], "second": "lr"}}],
    )
    scores = study.run().scores
    assert len(scores) == 30
    assert (scores["uar"] > 0.8).all(), scores[["features", "classifier", "reason", "uar"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": "sklearn.ensemble.Forrest"}, "cannot import"),
        ({"estimator": "sklearn.svm.SVC", "options": {"C": "much"}}, "must be a float"),
        ({"estimator": "os.getcwd"}, "not a class with fit"),
        ({"estimator": "sklearn.cluster.KMeans"}, "not a classifier"),
        ({"estimator": "sklearn.svm.SVC", "options": {"kernal": "rbf"}}, "Did you mean 'kernel'"),
    ],
)
def test_sklearn_refuses_what_it_cannot_build(options, message):
    with pytest.raises(serbench.InputError, match=message):
        Sklearn(**options).check()


def test_the_ensemble_analysis_counts_who_is_right_and_the_runners_up(study, figures):
    top = {"conditions": {"loud": [{"white_noise": {"snr_db": -14}}]}}
    results = study.write(top, train=["loud"], test=["loud"], classifiers=["gmm", "majority"], keep_scores=True).run()
    ours, theirs = (rows.reset_index() for _, rows in results.predictions.groupby("cell"))
    right = pd.crosstab(ours["emotion"] == ours["predicted"], theirs["emotion"] == theirs["predicted"], normalize=True)
    wrong = ours[ours["emotion"] != ours["predicted"]]
    second = wrong.filter(like="score_").apply(lambda scores: scores.nlargest(2).index[1], axis=1)
    (found,) = agreement(results.boards[0]).itertuples()
    assert [found.both_wrong, found.only_second_right, found.only_first_right, found.both_right] == pytest.approx(
        right.values.ravel()
    )
    assert found.first_runner_up == pytest.approx(np.mean(second == "score_" + wrong["emotion"]))
    assert (results.folder / "report.html").read_text().count('download="main-emodb-responses-') == 3
