import numpy as np
import pytest

import serbench
from serbench_plugins.augmenters.mixing import mix
from serbench_plugins.features.pefac import pefac


def test_pefac_agrees_with_praat_on_emodb_clean_and_at_0_db(real_data):
    """Every frame that Praat calls voiced in the clean clip counts, against PEFAC's nearest frame."""
    parselmouth = pytest.importorskip("parselmouth", reason="needs praat-parselmouth")
    rng = np.random.default_rng(0)
    clean, noisy = [], []
    for file in sorted((real_data / "emodb").rglob("*.wav")):
        samples = serbench.read_audio(file)
        praat = parselmouth.Sound(samples.astype(float), serbench.RATE).to_pitch_ac(0.01, 60, pitch_ceiling=600)
        voiced = praat.selected_array["frequency"] > 0
        seconds, hz = praat.xs()[voiced], praat.selected_array["frequency"][voiced]
        for hits, heard in ((clean, samples), (noisy, mix(samples, rng.standard_normal(len(samples), "f4"), 0))):
            track = pefac(heard)
            hits.extend(np.abs(track.hz[np.abs(track.seconds[:, None] - seconds).argmin(axis=0)] / hz - 1) <= 0.2)
    print(f"within 20% of Praat on {len(clean)} frames: {np.mean(clean):.3f} clean, {np.mean(noisy):.3f} at 0 dB")
    assert np.mean(clean) >= 0.90
    assert np.mean(noisy) >= 0.84
