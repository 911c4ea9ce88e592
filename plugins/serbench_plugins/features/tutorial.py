from functools import cached_property

import numpy as np

import serbench
from serbench import RATE

FFT_SIZE = 2048
SIZES = {"mfcc": 40, "chroma": 12, "mel": 128, "contrast": 7, "tonnetz": 6}
SINGLES = ("zero_crossing_rate", "rms", "centroid", "bandwidth", "rolloff")


class Librosa(serbench.FeatureSet):
    """The usual tutorial baseline: librosa's MFCCs, chroma, mel bands, contrast and the like, as 198 means."""

    citation = "McFee et al., librosa: audio and music signal analysis in Python, SciPy 2015"

    @cached_property
    def _filters(self) -> tuple[np.ndarray, np.ndarray]:
        from librosa.filters import chroma, mel

        return mel(sr=RATE, n_fft=FFT_SIZE), chroma(sr=RATE, n_fft=FFT_SIZE, tuning=0)

    def extract(self, samples: np.ndarray) -> np.ndarray:
        """All from one spectrogram. Speech has no tuning to estimate, and the tonnetz takes this chroma."""
        import librosa
        from librosa import feature

        samples = np.pad(samples, (0, max(FFT_SIZE - len(samples), 0)))
        magnitudes = np.abs(librosa.stft(samples, n_fft=FFT_SIZE))
        mel, chroma = (filters @ magnitudes**2 for filters in self._filters)
        chroma = librosa.util.normalize(chroma)
        centroid = feature.spectral_centroid(S=magnitudes, sr=RATE)
        contours = [
            feature.mfcc(S=librosa.power_to_db(mel), n_mfcc=SIZES["mfcc"]),
            chroma,
            mel,
            feature.spectral_contrast(S=magnitudes, sr=RATE),
            feature.tonnetz(chroma=chroma),
            feature.zero_crossing_rate(samples),
            feature.rms(y=samples),
            centroid,
            feature.spectral_bandwidth(S=magnitudes, sr=RATE, centroid=centroid),
            feature.spectral_rolloff(S=magnitudes, sr=RATE),
        ]
        return np.vstack(contours).mean(axis=1)

    def column_names(self) -> list[str]:
        return [*(f"{name}[{number}]" for name, size in SIZES.items() for number in range(size)), *SINGLES]
