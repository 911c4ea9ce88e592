import numpy as np
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench_plugins.augmenters.white_noise import WhiteNoise
from support import measured_snr_db, tone


@given(st.floats(-30, 80), st.floats(0.025, 1), st.floats(-6, 1), st.integers(0, 100))
def test_measured_snr_is_the_one_asked_for(snr_db, seconds, level, seed):
    clean = tone(seconds=seconds) * np.float32(10**level)
    noisy = WhiteNoise().apply(clean, serbench.Draw(np.random.default_rng(seed), snr_db))
    assert noisy.dtype == np.float32
    assert measured_snr_db(clean, noisy) == pytest.approx(snr_db, abs=0.01)


def test_each_level_reaches_the_features_unclipped_with_noise_of_its_own(study):
    study.plugin("""
        from pathlib import Path

        class Tap(serbench.FeatureSet):
            def extract(self, samples):
                np.save(Path(__file__).parent / f"heard{samples[:9].tobytes().hex()}", samples)
                return samples[:1]

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"tap": Tap}
    """)
    conditions = {
        "ladder": [{"white_noise": {"snr_db": {"min": -10, "max": 20, "step": 15}}}],
        "drawn": [{"white_noise": {"snr_db": {"uniform": [30, 40], "copies": 2}}}],
    }
    scores = (
        study.write({"conditions": conditions}, train=["ladder"], test=["ladder", "drawn"], features=["tap"])
        .run()
        .scores
    )
    assert scores["snr_db"].fillna(0).tolist() == [-10, 5, 20, 0]
    clean = np.array([serbench.read_audio(file) for file in study.emodb.iterdir()])
    heard = np.array([own for own in map(np.load, study.folder.glob("heard*")) if len(own) == clean.shape[1]])
    sources = clean[[np.square(clean - copy).sum(axis=1).argmin() for copy in heard]]
    levels = np.sort([measured_snr_db(source, copy) for source, copy in zip(sources, heard, strict=True)])
    np.testing.assert_allclose(levels[:108], np.repeat([-10, 5, 20], 36), atol=0.1)
    assert len(set(levels[108:].round(3))) > 60
    assert 30 <= levels[108] < levels[-1] <= 40
    assert np.abs(heard).max() > 1
    assert np.abs(np.corrcoef(heard - sources) - np.eye(len(heard))).max() < 0.1
