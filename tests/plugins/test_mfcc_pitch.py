import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.signal import savgol_filter

from serbench_plugins.augmenters.mixing import mix
from serbench_plugins.features import pefac
from serbench_plugins.features.mfcc_d_a import MfccDA
from serbench_plugins.features.mfcc_pitch import MfccPitch
from support import tone


def glide(seconds=3, low=120, high=300):
    hz = np.linspace(low, high, seconds * 16000)
    phase = 2 * np.pi * np.cumsum(hz) / 16000
    return sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 13)).astype(np.float32)


def plain_comb_responses(samples):
    """PEFAC's published steps at 16 kHz, with nothing folded or skipped."""
    grid = 10 * 400 ** (np.arange(1, 802) / 802)
    window = 0.54 - 0.46 * np.cos(2 * np.pi * (np.arange(1448) + 0.5) / 1448)
    spectra = [np.fft.rfft(samples[at : at + 1448] * window, 8192) for at in range(0, len(samples) - 1447, 320)]
    power = np.array([np.interp(grid, np.fft.rfftfreq(8192, 1 / 16000), np.abs(row) ** 2) for row in spectra])
    power *= np.gradient(grid)
    reaches = [min(10, j, 800 - j) for j in range(801)]
    smooth = np.array([power[:, j - reach : j + reach + 1].mean() for j, reach in enumerate(reaches)])
    speech = 10 ** (np.interp(np.log(grid), np.log(list(pefac.LTASS_DB)), list(pefac.LTASS_DB.values())) / 10)
    power *= speech * np.gradient(grid) / smooth
    comb = 1 / (1.8 - np.cos(2 * np.pi * 400 ** (np.arange(-92, 315) / 802))) - 0.67005
    padded = np.pad(power, [(0, 0), (92, 314)])
    return np.array([np.correlate(row, comb) for row in padded])[:, np.isin(grid, pefac.SEARCHED_HZ)]


def test_the_folded_comb_follows_the_published_steps():
    samples = mix(glide(), np.random.default_rng(0).standard_normal(48000, "f4"), 10)
    fast, plain = pefac.comb_responses(samples)[0], plain_comb_responses(samples)
    assert np.corrcoef(fast.ravel(), plain.ravel())[0, 1] > 0.99
    assert np.mean(np.abs(fast.argmax(axis=1) - plain.argmax(axis=1)) <= 1) > 0.97


@pytest.mark.parametrize(("seconds", "snr_db", "share"), [(3, 60, 0.99), (3, 0, 0.95), (9, 10, 0.9)])
def test_a_glide_is_tracked_in_noise(seconds, snr_db, share):
    clean = np.tile(glide(), seconds // 3)
    track = pefac.pefac(mix(clean, np.random.default_rng(0).standard_normal(len(clean), "f4"), snr_db))
    assert np.mean(np.abs(track.hz / (120 + 60 * (track.seconds % 3)) - 1) < 0.05) >= share


def test_noise_is_mostly_unvoiced_and_a_voice_is_not():
    assert pefac.pefac(np.random.default_rng(0).standard_normal(48000, "f4")).voiced.mean() < 0.2
    assert pefac.pefac(glide()).voiced.mean() > 0.9


def test_the_80_features_come_in_the_papers_order_from_normalised_audio():
    samples = np.concatenate([glide(), np.zeros(8000, np.float32)])
    vector = MfccPitch().extract(samples / 50)
    static = MfccDA(spectrum="power").extract_frames(samples / np.abs(samples).max())[:, :13]
    contours = np.hstack([static, *(savgol_filter(static, 9, order, deriv=order, axis=0) for order in (1, 2))])
    np.testing.assert_allclose(vector[:39], contours.mean(axis=0), atol=0.02)
    np.testing.assert_allclose(vector[40:79], contours.std(axis=0), atol=0.02)
    assert vector[[39, 79]] == pytest.approx([210, 52], abs=6)
    assert [MfccPitch().column_names()[index] for index in (39, 79)] == ["pitch_mean", "pitch_std"]


@given(st.integers(400, 3000), st.floats(-20, 4), st.sampled_from(["tone", "noise", "click"]))
def test_any_clip_gives_finite_values(length, level, kind):
    samples = {"tone": tone(), "noise": np.random.default_rng(0).random(4000, "f4"), "click": np.eye(1, 4000, 399)[0]}
    assert np.isfinite(MfccPitch().extract((samples[kind][:length] * 10**level).astype(np.float32))).all()
