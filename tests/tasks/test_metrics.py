"""Each metric against a plain statement of it, and its interval in seeded simulations."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import spatial, stats
from sklearn import metrics

import serbench
from serbench.tasks.kinds import METRICS, TASKS
from serbench.tasks.values import Answers, BadPrediction

SEEDS = st.integers(0, 999)
SIZES = {
    "4 equal": np.full(4, 40),
    "10 equal": np.full(10, 40),
    "14 equal": np.full(14, 80),
    "90 equal": np.full(90, 40),
    "10 Zipf": 500 // np.arange(1, 11),
    "2 hosts and 40 guests": np.array([500] * 2 + [3] * 40),
}


def estimate(metric, truth, predicted, speaker):
    task = next(task for task in TASKS.values() if metric in task.metrics)
    names = tuple("abcd"[: truth.shape[1]] if truth.ndim == 2 else "abcd")
    answers = Answers(names, truth, predicted, speaker, speaker % 2, np.arange(len(truth)))
    return METRICS[metric].estimate(task.totals(answers.numbered_afresh()))


def plain_ccc(x, y):
    return 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)


def macro(score):
    return lambda x, y: score(x, y, labels=np.unique(x), average="macro", zero_division=0)


def by_column(score):
    return lambda x, y: np.mean([score(*pair) for pair in zip(x.T, y.T, strict=True)])


PLAIN = {
    "uar": macro(metrics.recall_score),
    "precision": macro(metrics.precision_score),
    "f1": macro(metrics.f1_score),
    "accuracy": metrics.accuracy_score,
    "ccc": by_column(plain_ccc),
    "pearson": by_column(lambda x, y: stats.pearsonr(x, y).statistic),
    "mae": metrics.mean_absolute_error,
    "soft_f1": lambda x, y: metrics.f1_score(x > 1 / 4, y > 1 / 4, average="macro", zero_division=0),
    "js_divergence": lambda x, y: np.mean(spatial.distance.jensenshannon(x, y, base=2, axis=1) ** 2),
}


def random_answers(metric, rng):
    if metric in TASKS["categories"].metrics:
        return rng.integers(3, size=40), rng.integers(4, size=40)
    if metric in TASKS["ratings"].metrics:
        truth = 1000 + rng.normal(size=(40, 2))
        return truth, truth / 2 + 500 + rng.normal(size=(40, 2))
    return rng.multinomial(8, [0.5, 0.3, 0.15, 0.05], 40) / 8, rng.dirichlet(np.ones(4), 40)


@pytest.mark.parametrize("metric", PLAIN)
@pytest.mark.parametrize("seed", range(3))
def test_a_metric_and_its_value_without_each_speaker_equal_the_plain_ones(metric, seed):
    rng = np.random.default_rng(seed)
    (truth, predicted), speaker = random_answers(metric, rng), np.arange(40) % 4
    found = estimate(metric, truth, predicted, speaker)
    assert found.value == pytest.approx(PLAIN[metric](truth, predicted))
    without = [PLAIN[metric](truth[speaker != each], predicted[speaker != each]) for each in range(4)]
    assert found.without == pytest.approx(without)


@given(SEEDS, st.floats(-1e3, 1e3))
def test_a_constant_prediction_has_no_correlation_and_no_nan(seed, constant):
    truth, speaker = np.random.default_rng(seed).normal(size=(30, 1)), np.arange(30) % 3
    for metric in ("ccc", "pearson"):
        found = estimate(metric, truth, np.full_like(truth, constant), speaker)
        assert found.value == pytest.approx(0, abs=1e-9)
        assert (found - found).p_value == 1


def rated(rng, sizes, skill):
    """Speakers differ in their ratings, in a system's bias for them and in how well it follows them."""
    speaker = np.repeat(np.arange(len(sizes)), sizes)
    level, bias, gain = rng.normal(0, [[0.5], [0.4], [0.2]], (3, len(sizes)))[:, speaker]
    truth = level + rng.normal(size=len(speaker))
    predicted = skill * (1 + gain) * truth + (1 - skill**2) * (bias + 0.8 * rng.normal(size=len(speaker)))
    return truth[:, None], predicted[:, None], speaker


@pytest.mark.parametrize("skill", [0.2, 0.7])
@pytest.mark.parametrize("sizes", SIZES)
def test_the_interval_of_ccc_covers_the_truth(sizes, skill):
    rng = np.random.default_rng(0)
    truth = estimate("ccc", *rated(rng, np.full(100_000, 4), skill)).value
    low, high = np.array([estimate("ccc", *rated(rng, SIZES[sizes], skill)).interval() for _ in range(1000)]).T
    coverage = np.mean((low <= truth) & (truth <= high))
    print(f"{sizes}, CCC {truth:.2f}: coverage {coverage:.3f}")
    assert coverage >= 0.92


@pytest.mark.parametrize(
    ("task", "scores", "reason"),
    [
        ("ratings", [[1.0], [2.0]], r"shape \(2, 1\).* make \(2, 2\)"),
        ("ratings", [[1, 2], [np.inf, 1]], "infinity"),
        ("votes", [[0.5, 0.5], [np.nan, 1]], "NaN"),
        ("votes", [[0.5, 0.5], [2, -1]], "not shares"),
        ("votes", [[0.5, 0.5], [2, 1]], "not shares"),
    ],
)
def test_an_unsound_prediction_is_refused(task, scores, reason):
    with pytest.raises(BadPrediction, match=reason):
        TASKS[task].checked(serbench.Prediction(np.array(["a", "a"]), np.array(scores)), ["a", "b"], 2)
