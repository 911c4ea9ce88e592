import numpy as np
import pytest

import serbench
from serbench_plugins.augmenters.gain import Gain
from serbench_plugins.augmenters.pitch_shift import PitchShift
from serbench_plugins.augmenters.speed import Speed
from serbench_plugins.augmenters.telephone import Telephone
from support import tone

TIME = np.arange(16000) / 16000


def sine(hz):
    return np.sin(2 * np.pi * hz * TIME).astype(np.float32)


def apply(augmenter, samples, seed=0):
    return augmenter.apply(samples, serbench.Draw(np.random.default_rng(seed)))


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples)


@pytest.mark.parametrize("codec", ["gsm", "mulaw", "alaw", "g721"])
def test_a_telephone_passes_its_band_aligned_and_at_any_level_with_a_codecs_error(codec):
    heard = apply(Telephone(codec=codec), 3 * (sine(100) + sine(700) + sine(6000)))
    spectrum = np.abs(np.fft.rfft(heard)) / 8000
    assert spectrum[700] == pytest.approx(3, rel=0.1)
    assert spectrum[[100, 6000]].max() < 0.03
    assert 1e-3 < np.std((heard - 3 * sine(700))[2000:-2000]) < 0.5
    assert np.isfinite(apply(Telephone(codec=codec), sine(700)[:401])).sum() == 401


def test_speed_changes_tempo_and_pitch_and_pitch_shift_only_pitch():
    faster, higher = apply(Speed(factor=1.25), sine(400)), apply(PitchShift(semitones=12), sine(400))
    assert (len(faster), pitch(faster)) == (12800, pytest.approx(500, abs=2))
    assert (len(higher), pitch(higher)) == (16000, pytest.approx(800, abs=2))


def test_a_range_is_drawn_from_for_each_clip():
    lengths = [len(apply(Speed(), sine(400), seed)) for seed in range(20)]
    assert len(set(lengths)) == 20
    assert 16000 / 1.1 <= min(lengths) < 16000 < max(lengths) <= 16000 / 0.9


def test_gain_scales_by_its_decibels_and_clips_nothing():
    louder = Gain(db=20).apply(tone(), serbench.Draw(np.random.default_rng(0), np.inf, None))
    np.testing.assert_allclose(louder, 10 * tone(), rtol=1e-6)
