import librosa
import numpy as np
import pandas as pd

from serbench_plugins.features.tutorial import Librosa
from support import sentence


def test_the_shared_spectrogram_gives_what_librosas_own_calls_do():
    samples, features = sentence(0, 0), Librosa()
    ours, given = pd.Series(features.extract(samples), features.column_names()), {"y": samples, "sr": 16_000}
    expected = {
        "mfcc": librosa.feature.mfcc(n_mfcc=40, **given),
        "chroma": librosa.feature.chroma_stft(tuning=0, **given),
        "mel": librosa.feature.melspectrogram(**given),
        "contrast": librosa.feature.spectral_contrast(**given),
        "bandwidth": librosa.feature.spectral_bandwidth(**given),
    }
    for name, contours in expected.items():
        np.testing.assert_allclose(ours.filter(like=name), contours.mean(axis=1), rtol=1e-3, atol=1e-4)
