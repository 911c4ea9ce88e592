import numpy as np
import pytest
from librosa import feature

from serbench_plugins.features.tutorial import Librosa
from support import sentence, tone

CLIPS = {"speech": sentence(0, 0), "with silence": np.pad(sentence(1, 0), 5000), "short": tone(seconds=0.13)}


@pytest.mark.parametrize("samples", CLIPS.values(), ids=CLIPS)
def test_every_value_is_what_librosas_own_calls_give(samples):
    given = {"y": samples, "sr": 16_000}
    chroma = feature.chroma_stft(tuning=0, **given)
    contours = [
        feature.mfcc(n_mfcc=40, **given),
        chroma,
        feature.melspectrogram(**given),
        feature.spectral_contrast(**given),
        feature.tonnetz(chroma=chroma),
        feature.zero_crossing_rate(samples),
        feature.rms(y=samples),
        feature.spectral_centroid(**given),
        feature.spectral_bandwidth(**given),
        feature.spectral_rolloff(**given),
    ]
    np.testing.assert_allclose(Librosa().extract(samples), np.vstack(contours).mean(axis=1), rtol=1e-3, atol=1e-4)
