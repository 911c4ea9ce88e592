import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import serbench
from serbench_plugins.classifiers import svm
from serbench_plugins.classifiers.lr import LogisticRegression
from serbench_plugins.classifiers.majority import Majority
from serbench_plugins.classifiers.newton import fit_binary
from serbench_plugins.classifiers.svm import Svm


def problem(classes, width=12):
    """Overlapping classes of unequal size, on columns of very different scale, one of them constant."""
    rng = np.random.default_rng(0)
    labels = np.minimum(rng.geometric(0.4, 400) - 1, classes - 1)
    vectors = rng.normal(size=(400, width)) + 2 * rng.normal(size=(classes, width))[labels] / np.sqrt(width)
    vectors = (vectors * np.geomspace(1e-3, 1e3, width)).astype(np.float32)
    vectors[:, 1] = 0.1
    emotions = np.array(["anger", "fear", "neutral", "sadness"])[labels]
    rows = np.arange(300)
    return serbench.Training(serbench.Features(vectors[:300]), emotions[:300], rows, rows), vectors[300:]


def exact_lr(**options):
    return linear_model.LogisticRegression(max_iter=5000, tol=1e-8, **options)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "plain", "width"),
    [
        (LogisticRegression(class_weight="none"), OneVsRestClassifier(exact_lr()), 12),
        (LogisticRegression(C=0.01), OneVsRestClassifier(exact_lr(C=0.01, class_weight="balanced")), 500),
        (LogisticRegression(), OneVsRestClassifier(exact_lr(class_weight="balanced")), 12),
        (LogisticRegression(multiclass="multinomial", C=0.1), exact_lr(C=0.1, class_weight="balanced"), 12),
    ],
)
def test_lr_gives_scikit_learns_probabilities(ours, plain, width, classes):
    training, test = problem(classes, width)
    pipeline = make_pipeline(StandardScaler(), plain).fit(training.features.vectors.astype(float), training.emotions)
    prediction = ours.fit(training, 0).predict(serbench.Features(test))
    np.testing.assert_allclose(prediction.scores, pipeline.predict_proba(test), atol=0.01)
    assert np.mean(prediction.emotions == pipeline.predict(test)) >= 0.99


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("gram_rows", [0, 1000])
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear", "class_weight": "balanced"},
        {"kernel": "rbf", "C": 10, "class_weight": None},
        {"kernel": "poly", "gamma": 0.2, "class_weight": None},
        {"kernel": "sigmoid", "class_weight": None},  # not convex, so weights that round otherwise part ways
    ],
)
def test_svm_gives_scikit_learns_predictions(options, gram_rows, classes, monkeypatch):
    monkeypatch.setattr(svm, "GRAM_ROWS", gram_rows)
    monkeypatch.setattr(svm, "PREDICT_VALUES", 300)
    training, test = problem(classes)
    pipeline = make_pipeline(StandardScaler(), SVC(**options)).fit(training.features.vectors, training.emotions)
    prediction = Svm(**options).fit(training, 0).predict(serbench.Features(test))
    margins = pipeline.decision_function(test)
    is_clear = np.abs(margins) > 0.01 if classes == 2 else np.ones(len(test), bool)  # within libsvm's tolerance
    assert prediction.emotions[is_clear].tolist() == pipeline.predict(test)[is_clear].tolist()
    untied = (margins > 0 if classes == 2 else margins.argmax(axis=1)) == prediction.scores.argmax(axis=1)
    np.testing.assert_allclose(
        (prediction.scores[:, 1] if classes == 2 else prediction.scores)[untied], margins[untied], atol=0.01
    )
    assert untied.mean() > 0.8
    assert (pipeline.classes_[prediction.scores.argmax(axis=1)] == prediction.emotions).all()


def test_majority_answers_the_commonest_emotion():
    training, test = problem(4)
    assert set(Majority().fit(training, 0).predict(serbench.Features(test)).emotions) == {"anger"}


@given(st.integers(0, 99), st.sampled_from([1e-3, 1, 1e4]), st.sampled_from([40, 3000]), st.sampled_from([0.3, 30]))
def test_newtons_method_reaches_the_optimum_on_hard_problems(seed, strength, size, separation):
    rng = np.random.default_rng(seed)
    positive = np.arange(size) % 8 == 0
    rows = rng.standard_normal((size, 6)) + separation * positive[:, None]
    rows[:, 1], rows[:, 2] = rows[:, 0], rng.random(size) < 0.002  # a repeated column, and a rare one
    rows = np.column_stack([StandardScaler().fit_transform(rows), np.ones(size)])

    def loss(weights):
        return (
            strength * np.logaddexp(0, np.where(positive, -1, 1) * (rows @ weights)).sum()
            + weights[:-1] @ weights[:-1] / 2
        )

    exact = exact_lr(C=strength).fit(rows[:, :-1], positive)
    found, _ = fit_binary(rows.astype(np.float32), positive, np.full(size, strength, np.float32), 100)
    assert loss(found) <= 1.001 * loss(np.append(exact.coef_, exact.intercept_))
