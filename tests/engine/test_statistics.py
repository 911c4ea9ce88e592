"""Seeded simulations in which speakers differ, in difficulty and in how well each system suits them."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import special, stats

from serbench.results.statistics import Estimate, against_leader, holm

EMOTIONS, TRIALS = 5, 1500
SKILL = np.linspace(0, 1.2, EMOTIONS)


def counts(rng, clips, logits):
    right = rng.binomial(clips, special.expit(logits))
    table = np.zeros((*clips.shape, EMOTIONS), int)
    table[:, range(EMOTIONS), range(EMOTIONS)] = right
    table[:, range(EMOTIONS), np.roll(range(EMOTIONS), 1)] = clips - right
    return table


def systems(rng, speakers, gains):
    """Each system's counts on the same unevenly recorded speakers, some of whom lack an emotion."""
    clips = rng.poisson(rng.uniform(3, 12, (speakers, 1)), (speakers, EMOTIONS))
    shared = SKILL + rng.normal(0, 0.6, (speakers, 1)) + rng.normal(0, 0.5, clips.shape)
    return [counts(rng, clips, shared + gain + rng.normal(0, 0.3, (speakers, 1))) for gain in gains]


def speaker_uars(table):
    true = table.sum(axis=2)
    return (np.einsum("sii->si", table) / np.maximum(true, 1)).sum(axis=1) / (true > 0).sum(axis=1)


@pytest.mark.parametrize("speakers", [4, 10, 90])
def test_the_interval_covers_the_truth(speakers):
    rng = np.random.default_rng(speakers)
    truth = special.expit(SKILL + rng.normal(0, np.sqrt(0.6**2 + 0.5**2 + 0.3**2), (400_000, 1))).mean()
    bounds = np.array([Estimate.of_uar(*systems(rng, speakers, [0])).interval() for _ in range(TRIALS)])
    coverage = np.mean((bounds[:, 0] <= truth) & (truth <= bounds[:, 1]))
    print(f"coverage at {speakers} speakers: {coverage:.3f}")
    assert 0.91 <= coverage <= 0.99


@pytest.mark.parametrize(("speakers", "gain"), [(4, 1.2), (10, 0.5), (90, 0.15)])
def test_the_paired_test_holds_its_level_with_the_power_of_a_t_test(speakers, gain):
    rng = np.random.default_rng(speakers)

    def rejections(gain):
        pairs = [systems(rng, speakers, [0, gain]) for _ in range(TRIALS)]
        ours = [(Estimate.of_uar(first) - Estimate.of_uar(second)).p_value for first, second in pairs]
        plain = stats.ttest_rel(*np.array([list(map(speaker_uars, pair)) for pair in pairs]).transpose(1, 0, 2), axis=1)
        return np.mean(np.array(ours) < 0.05), np.mean(plain.pvalue < 0.05)

    (level, _), (power, t_power) = rejections(0), rejections(gain)
    print(f"at {speakers} speakers: level {level:.3f}, power {power:.3f}, that of a t-test {t_power:.3f}")
    assert level <= 0.07
    assert 0.3 < t_power < 0.9
    assert power >= t_power - 0.05


def test_among_equals_the_leader_is_seldom_told_apart_from_any():
    rng = np.random.default_rng(0)
    false = 0
    for _ in range(TRIALS):
        leader, *others = sorted(map(Estimate.of_uar, systems(rng, 10, [0] * 6)), key=lambda own: -own.value)
        false += against_leader([(leader - other).p_value for other in others]).min() < 0.05
    assert false / TRIALS <= 0.07


@given(st.integers(3, 12), st.integers(0, 99))
def test_balanced_data_gives_the_t_interval_and_repeats_add_no_evidence(speakers, seed):
    rng = np.random.default_rng(seed)
    table = counts(rng, np.full((speakers, EMOTIONS), 20), rng.normal(0, 0.3, (speakers, 1)))
    expected = stats.ttest_1samp(speaker_uars(table), 0).confidence_interval()
    assert Estimate.of_uar(table).interval() == pytest.approx(np.clip(expected, 0, 1))
    assert Estimate.of_uar(25 * table).interval() == pytest.approx(Estimate.of_uar(table).interval())


def test_holm_steps_down_and_passes_over_what_was_not_tested():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])
