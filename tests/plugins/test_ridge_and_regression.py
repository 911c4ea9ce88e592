from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import linear_model, svm
from sklearn.preprocessing import StandardScaler

import serbench
from serbench.tasks.values import Targets
from serbench_plugins.classifiers.lr import LogisticRegression
from serbench_plugins.classifiers.majority import Majority
from serbench_plugins.classifiers.ridge import Ridge
from serbench_plugins.classifiers.ridge_path import RidgePath
from serbench_plugins.classifiers.svm import Svm

NAMES = ("a", "b", "c")


def training(task, rows=90, width=8, noise=1.0):
    rng = np.random.default_rng(0)
    vectors = rng.normal(2, 3, (rows, width)).astype(np.float32)
    signal = (vectors[:, :3] - 2) / 3 + noise * rng.normal(size=(rows, 3)) + [1, 0, 0]
    numbers = {"ratings": 50 + 10 * signal, "votes": np.exp(signal) / np.exp(signal).sum(axis=1, keepdims=True)}
    classes = np.array(NAMES)[signal.argmax(axis=1)] if task == "categories" else np.full(rows, "")
    fold = serbench.Training(serbench.Features(vectors), classes, np.arange(rows), np.arange(rows) % 6, task=task)
    return replace(fold, numbers=Targets(NAMES, numbers[task])) if task in numbers else fold


def scores(classifier, fold):
    return classifier.fit(fold, 0).predict(fold.features).scores


def scaled(fold):
    return StandardScaler().fit_transform(fold.features.vectors.astype(float))


@given(st.integers(2, 60), st.integers(2, 8), st.integers(0, 99))
def test_held_out_predictions_equal_those_of_fitting_without_each_group(width, groups, seed):
    """Wide and narrow, and with groups both smaller and larger than the width."""
    rng = np.random.default_rng(seed)
    rows, targets = rng.normal(1, 1, (30, width)).astype(np.float32), rng.normal(size=(30, 2))
    weights, group, alphas = rng.uniform(0.3, 3, 30), rng.permutation(30) % groups, np.array([1, 30.0])
    found = RidgePath(rows.copy(), targets, weights).held_out_predictions(alphas, group)
    for alpha, predicted in zip(alphas, found, strict=True):
        held = group == seed % groups
        model = linear_model.Ridge(alpha).fit(rows[~held].astype(float), targets[~held], weights[~held])
        np.testing.assert_allclose(predicted[held], model.predict(rows[held]), atol=2e-3)


@pytest.mark.parametrize("width", [8, 200])
def test_ridge_equals_scikit_learns_balanced_classifier_and_its_regression(width):
    fold = training("categories", width=width)
    plain = linear_model.RidgeClassifier(20, class_weight="balanced").fit(scaled(fold), fold.emotions)
    np.testing.assert_allclose(scores(Ridge(alpha=20), fold), plain.decision_function(scaled(fold)), atol=1e-3)
    fold = training("ratings", width=width)
    plain = linear_model.Ridge(20).fit(scaled(fold), fold.targets)
    np.testing.assert_allclose(scores(Ridge(alpha=20), fold), plain.predict(scaled(fold)), atol=1e-2)


def test_ridge_tunes_itself_for_the_ranked_metric():
    """Shrinking a weak signal lowers the error, and the concordance with it."""
    fold = training("ratings", rows=300, width=30, noise=4)
    for_ccc, for_mae = (Ridge().fit(replace(fold, metric=metric), 0).chosen for metric in ("ccc", "mae"))
    assert float(for_ccc.removeprefix("alpha=")) < float(for_mae.removeprefix("alpha=")) / 5


def test_lr_on_votes_equals_scikit_learn_on_a_row_for_each_share():
    fold = training("votes")
    rows, emotions = np.indices(fold.targets.shape).reshape(2, -1)
    plain = linear_model.LogisticRegression(tol=1e-8).fit(scaled(fold)[rows], emotions, 0.1 * fold.targets.ravel())
    np.testing.assert_allclose(scores(LogisticRegression(C=0.1), fold), plain.predict_proba(scaled(fold)), atol=2e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_svm_on_ratings_equals_scikit_learns_on_standardised_targets(kernel):
    fold = training("ratings")
    rating = fold.targets[:, 1]
    plain = svm.SVR(kernel=kernel).fit(scaled(fold), (rating - rating.mean()) / rating.std())
    expected = plain.predict(scaled(fold)) * rating.std() + rating.mean()
    np.testing.assert_allclose(scores(Svm(kernel=kernel), fold)[:, 1], expected, atol=0.1)


@pytest.mark.parametrize("task", ["ratings", "votes"])
def test_majority_gives_the_training_folds_mean(task):
    fold = training(task)
    np.testing.assert_allclose(scores(Majority(), fold)[5], fold.targets.mean(axis=0))


@pytest.mark.parametrize("task", ["categories", "votes"])
def test_a_dev_set_is_the_splits_own_or_else_whole_groups_of_the_training_fold(task):
    fold = training(task)
    fitted, dev = fold.with_dev(0)
    assert not set(fitted.groups) & set(dev.groups)
    assert sorted([*fitted.recordings, *dev.recordings]) == list(fold.recordings)
    assert replace(fitted, dev=dev).with_dev(1)[1] is dev
