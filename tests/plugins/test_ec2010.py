import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import interpolate, linalg, stats

from serbench_plugins.features.ec2010 import Ec2010, shs
from serbench_plugins.features.ec2010.functionals import functionals
from serbench_plugins.features.ec2010.jitter import jitter_and_shimmer
from serbench_plugins.features.ec2010.lsp import line_spectral_frequencies
from serbench_plugins.features.spectra import frames, short_spectra
from support import tone


def named(samples):
    return dict(zip(Ec2010().column_names(), Ec2010().extract(samples), strict=True))


def test_the_1582_columns_have_their_standard_names_and_places():
    names = Ec2010().column_names()
    assert len(set(names)) == 1582
    assert [names[place] for place in (0, 23, 735, 1428, 1561, 1581)] == [
        "pcm_loudness_sma_maxPos",
        "mfcc_sma[0]_amean",
        "mfcc_sma_de[0]_maxPos",
        "F0final_sma_maxPos",
        "shimmerLocal_sma_de_maxPos",
        "F0final__Turn_duration",
    ]


@given(st.integers(400, 4000), st.floats(-20, 3), st.sampled_from(["tone", "noise", "click", "square"]))
def test_short_unvoiced_and_odd_clips_give_finite_values(length, level, kind):
    samples = {
        "tone": tone(),
        "noise": np.random.default_rng(0).standard_normal(4000),
        "click": np.eye(1, 4000, 399)[0],
        "square": np.resize([1.0] * 40 + [-1.0] * 40, 4000),
    }[kind]
    vector = Ec2010().extract((samples[:length] * 10**level).astype(np.float32))
    assert vector.shape == (1582,)
    assert np.isfinite(vector).all()


def test_loudness_takes_in_the_whole_frame():
    sine = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(8000) / 16000)  # every frame starts at a zero crossing
    assert named(sine.astype(np.float32))["pcm_loudness_sma_amean"] == pytest.approx((0.005 / 1e-6) ** 0.3, rel=1e-3)


def test_line_spectral_frequencies_are_the_angles_of_the_roots():
    spectra = short_spectra(np.concatenate([tone(seconds=0.1) + tone(900, 0.1), np.zeros(1000, np.float32)]))
    found = line_spectral_frequencies(spectra)
    for spectrum, ours in zip(spectra[:8], found, strict=False):
        frame = (spectrum[:137] * np.exp(2j * np.pi * np.outer(np.arange(275), np.arange(137)) / 352)).real.sum(axis=1)
        lags = np.correlate(frame, frame, "full")[274:283]
        predictor = np.array([1, *linalg.solve_toeplitz(lags[:8], -lags[1:]), 0])
        angles = np.angle([np.roots(predictor + sign * predictor[::-1]) for sign in (1, -1)])
        np.testing.assert_allclose(ours, np.sort(angles[(angles > 1e-6) & (angles < np.pi - 1e-6)]), atol=1e-4)
    np.testing.assert_allclose(found[-1], np.arange(1, 9) * np.pi / 9, atol=1e-6)


def test_harmonic_sums_follow_the_formula():
    samples = tone(seconds=0.1)
    framed = frames(samples, 960, 160)
    knots = np.log2(15.625 * np.array([0.5, *range(1, 513)]))
    magnitudes = np.abs(np.fft.rfft(framed * np.exp(-0.5 * ((np.arange(960) - 479.5) / (0.25 * 479.5)) ** 2), 1024))
    curve = np.pad(
        interpolate.CubicSpline(knots, magnitudes, axis=1, bc_type="natural")(shs.OCTAVES), [(0, 0), (0, 240)]
    )
    shifts = [0, 61, 97, 123, 143, 159, 173, 184, 195, 204, 213, 220, 228, 234, 240]
    expected = sum(0.85**harmonic * curve[:, shift : shift + 513] for harmonic, shift in enumerate(shifts)) / 15
    np.testing.assert_allclose(shs.harmonic_sums(samples).T, expected.clip(min=0), atol=1e-5)


@given(st.lists(st.sampled_from([0, 0, -1.5, 0.25, 2, 7]), min_size=3, max_size=40), st.booleans())
def test_functionals_follow_their_definitions(values, skip_zeros):
    found = functionals(np.array([values], np.float32), skip_zeros)[0]
    c = np.array([value for value in values if value or not skip_zeros], float)
    if len(c) < 2 or not c.std():
        assert found[[2, 4, 11]].tolist() == [c.max(initial=-9) if len(c) else 0] * 3
        assert not found[[0, 1, 3, 7, 8, 9, 19]].any()
        return
    line = np.polyfit(np.arange(len(c)), c, 1)
    residuals = c - np.polyval(line, np.arange(len(c)))
    q1, q2, q3, p1, p99 = np.percentile(c, [25, 50, 75, 1, 99])
    expected = [
        c.argmax(), c.argmin(), c.mean(), *line, np.abs(residuals).mean(), np.mean(residuals**2), c.std(),
        stats.skew(c), stats.kurtosis(c, fisher=False), q1, q2, q3, q2 - q1, q3 - q2, q3 - q1, p1, p99, p99 - p1,
        *(np.mean(c > c.min() + share * np.ptp(c)) for share in (0.75, 0.9)),
    ]  # fmt: skip
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize(("spread", "swing"), [(0, 0), (2, 0), (0, 0.1)])
def test_jitter_and_shimmer_measure_the_irregularity_put_in(spread, swing):
    rng = np.random.default_rng(0)
    periods, levels = 100 + rng.integers(-spread, spread + 1, 300), 1 + swing * np.resize([1, -1], 300)
    cycles = [
        level * np.exp(-np.arange(n) / 12) * np.sin(np.arange(n) / 3) for n, level in zip(periods, levels, strict=True)
    ]
    jitter, _, shimmer = jitter_and_shimmer(
        np.concatenate(cycles).astype(np.float32), np.full(170, 160.0), 16000, 160, 960
    ).T
    assert jitter.mean() == pytest.approx(np.abs(np.diff(periods)).mean() / 100, rel=0.5, abs=1e-3)
    assert shimmer.mean() == pytest.approx(2 * swing, abs=0.06 if swing else 0.01)


def test_pitch_onsets_and_duration():
    values = named(np.concatenate([part for _ in range(3) for part in (np.zeros(4000, np.float32), tone(150, 0.5))]))
    assert values["F0final_sma_quartile2"] == pytest.approx(150, rel=0.02)
    assert (values["F0final__Turn_numOnsets"], values["F0final__Turn_duration"]) == (3, pytest.approx(2.19))
