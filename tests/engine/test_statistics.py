"""Seeded simulations in which speakers differ: in size, in difficulty and in how well each system suits them."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import special, stats

from serbench.results.corrections import against_leader, holm
from serbench.tasks.class_metrics import macro_average, recall
from serbench.tasks.estimates import gap_between

EMOTIONS, TRIALS = 5, 1500
SKILL = np.linspace(0, 1.2, EMOTIONS)
SIZES = {
    "4 equal": np.full(4, 40),
    "10 equal": np.full(10, 40),
    "90 equal": np.full(90, 40),
    "10 Zipf": 500 // np.arange(1, 11),
    "50 Zipf": 500 // np.arange(1, 51),
    "a host and 9 guests": np.array([500] + [10] * 9),
    "2 hosts and 40 guests": np.array([500] * 2 + [3] * 40),
}


def uar_estimate(sums, clips):
    return macro_average(sums, clips, recall)


def estimate(clips, right):
    return uar_estimate(np.stack([right, clips, clips], axis=1), clips.sum())


def systems(rng, sizes, gains):
    """The clips of each speaker and emotion, and each system's count of right ones."""
    clips = sizes[:, None] // EMOTIONS + rng.multinomial(sizes % EMOTIONS, np.full(EMOTIONS, 1 / EMOTIONS))
    shared = SKILL + rng.normal(0, 0.6, (len(sizes), 1)) + rng.normal(0, 0.5, clips.shape)
    logits = [shared + gain + rng.normal(0, 0.3, (len(sizes), 1)) for gain in gains]
    return clips, [rng.binomial(clips, special.expit(own)) for own in logits]


def estimates(rng, sizes, gains):
    clips, rights = systems(rng, sizes, gains)
    return [estimate(clips, right) for right in rights]


@pytest.mark.parametrize("sizes", SIZES)
def test_the_interval_covers_the_truth_and_the_paired_test_holds_its_level(sizes):
    rng = np.random.default_rng(0)
    truth = special.expit(SKILL + rng.normal(0, math.hypot(0.6, 0.5, 0.3), (400_000, 1))).mean()
    pairs = [estimates(rng, SIZES[sizes], [0, 0]) for _ in range(TRIALS)]
    low, high = np.array([first.interval() for first, _ in pairs]).T
    coverage = np.mean((low <= truth) & (truth <= high))
    level = np.mean([(first - second).p_value < 0.05 for first, second in pairs])
    print(f"{sizes}: coverage {coverage:.3f}, true null rejected {level:.3f}")
    assert coverage >= 0.92
    assert level <= 0.07


@pytest.mark.parametrize(("speakers", "gain"), [(4, 1.2), (10, 0.5), (90, 0.15)])
def test_with_equal_speakers_it_has_the_power_of_a_t_test(speakers, gain):
    rng = np.random.default_rng(speakers)
    trials = [systems(rng, np.full(speakers, 40), [0, gain]) for _ in range(TRIALS)]
    power = np.mean([(estimate(clips, a) - estimate(clips, b)).p_value < 0.05 for clips, (a, b) in trials])
    uars = np.array([[(right / clips).mean(axis=1) for right in rights] for clips, rights in trials])
    t_power = np.mean(stats.ttest_rel(uars[:, 0], uars[:, 1], axis=1).pvalue < 0.05)
    print(f"{speakers} speakers: power {power:.3f}, that of a t-test {t_power:.3f}")
    assert 0.3 < t_power < 0.9
    assert power >= t_power - 0.005


def test_among_equals_the_leader_is_seldom_told_apart_from_any():
    rng = np.random.default_rng(0)
    false = 0
    for _ in range(TRIALS):
        leader, *others = sorted(estimates(rng, SIZES["10 equal"], [0] * 6), key=lambda own: -own.value)
        false += against_leader([(leader - other).p_value for other in others]).min() < 0.05
    assert false / TRIALS <= 0.07


@pytest.mark.parametrize("first_of_second", [0, 2, 5])
def test_a_gap_between_like_groups_is_seldom_called_real(first_of_second):
    """The second group has the same five speakers, some of them, or five others."""
    rng, false = np.random.default_rng(0), 0
    ours, theirs = np.arange(5), first_of_second + np.arange(5)
    for _ in range(TRIALS):
        clips, (first, second) = systems(rng, SIZES["10 equal"], [0, 0])
        gap = gap_between(estimate(clips[ours], first[ours]), ours, estimate(clips[theirs], second[theirs]), theirs)
        false += gap.p_value < 0.05
    assert 0.01 <= false / TRIALS <= 0.07


@given(st.integers(3, 12), st.integers(0, 99))
def test_balanced_data_gives_the_t_interval_and_repeats_add_no_evidence(speakers, seed):
    clips = np.full((speakers, EMOTIONS), 200)
    right = np.random.default_rng(seed).binomial(clips, np.linspace(0.3, 0.7, speakers)[:, None])
    expected = np.clip(stats.ttest_1samp((right / clips).mean(axis=1), 0).confidence_interval(), 0, 1)
    assert estimate(clips, right).interval() == pytest.approx(expected)
    repeated = 25 * np.stack([right, clips, clips], axis=1)
    assert uar_estimate(repeated, clips.sum()).interval() == pytest.approx(expected)


def test_speakers_that_agree_exactly_prove_no_more_than_their_clips_do():
    clips = np.full((3, 2), 4)
    perfect, good = estimate(clips, clips), estimate(clips, clips - 1)
    low, high = good.interval()
    assert high - low == pytest.approx(np.ptp(stats.binomtest(18, 24).proportion_ci(method="wilson")), abs=0.05)
    assert perfect.interval()[0] < 0.9
    assert (perfect - good).p_value > 0.01
    assert (good - good).interval()[0] < 0


def test_holm_steps_down_and_passes_over_what_was_not_tested():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])
