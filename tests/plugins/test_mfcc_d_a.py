import numpy as np
import pytest
from hypothesis import given, strategies as st

from serbench_plugins.features.mfcc_d_a import MfccDA
from support import tone


def plain_mfcc_d_a(samples, exponent):
    """The HTK Book's steps, one frame at a time."""
    mel = 1127 * np.log(1 + np.arange(257) * 16000 / 512 / 700)
    points = np.linspace(0, mel[-1], 28)
    rows = []
    for start in range(0, len(samples) - 399, 160):
        x = samples[start : start + 400].astype(float) * 32768
        y = np.array([0.03 * x[0], *(x[1:] - 0.97 * x[:-1])]) * (0.54 - 0.46 * np.cos(2 * np.pi * np.arange(400) / 399))
        spectrum = np.abs(np.fft.fft(y, 512))[:257] ** exponent
        logs = [np.log(max(spectrum @ np.interp(mel, points[j : j + 3], [0, 1, 0]), 1)) for j in range(26)]
        cepstra = [sum(logs[j] * np.cos(np.pi * i * (j + 0.5) / 26) for j in range(26)) for i in range(13)]
        rows.append([np.sqrt(2 / 26) * (1 + 11 * np.sin(np.pi * i / 22)) * cepstra[i] for i in range(13)])

    def slope(c):
        last = len(c) - 1
        return np.array([sum(k * (c[min(t + k, last)] - c[max(t - k, 0)]) for k in (1, 2)) / 10 for t in range(len(c))])

    return np.hstack([rows, slope(np.array(rows)), slope(slope(np.array(rows)))])


@pytest.mark.parametrize(("spectrum", "exponent"), [("magnitude", 1), ("power", 2)])
def test_contours_follow_the_htk_formulas(spectrum, exponent):
    samples = np.concatenate([tone(180, 0.1), np.zeros(900, np.float32), tone(320, 0.1) / 7])
    features, expected = MfccDA(spectrum=spectrum), plain_mfcc_d_a(samples, exponent)
    np.testing.assert_allclose(features.extract_frames(samples), expected, atol=2e-3)
    np.testing.assert_allclose(features.extract(samples), [*expected.mean(0), *expected.std(0)], atol=2e-3)


@given(st.integers(400, 3000), st.floats(-12, 4))
def test_any_clip_gives_78_finite_named_values(length, level):
    vector = MfccDA().extract(tone()[:length] * np.float32(10**level))
    assert len(vector) == len(set(MfccDA().column_names())) == 78
    assert np.isfinite(vector).all()
