import numpy as np

import serbench
from serbench_plugins import papers
from serbench_plugins.features.mfcc import CONTOUR_NAMES, cepstra_of, statistic_names
from serbench_plugins.features.spectra import FFT_SIZE, HOP, PRE_EMPHASIS, WINDOW, hamming


class MfccPitch(serbench.FeatureSet):
    """The 80 features of Zhu-Zhou et al. (2022): means, then deviations, of 39 MFCC contours and PEFAC pitch."""

    citation = papers.ROBUSTNESS

    def extract(self, samples: np.ndarray) -> np.ndarray:
        from serbench_plugins.features.contours import contour_statistics, mean_and_deviation
        from serbench_plugins.features.pefac import pefac
        from serbench_plugins.features.spectrogram import power_spectrogram

        samples = samples / (max(samples.max(), -samples.min()) or 1)
        power = power_spectrogram(samples, hamming(WINDOW), HOP, FFT_SIZE, float(PRE_EMPHASIS))
        cepstral, track = contour_statistics(cepstra_of(power, "power")), pefac(samples)
        # With no voiced frame, the best guesses of all frames stand in: 0 Hz would be a wild outlier.
        pitch = track.hz[track.voiced] if track.voiced.any() else track.hz
        return np.concatenate([cepstral, mean_and_deviation(pitch[None])], axis=1).ravel()

    def column_names(self) -> list[str]:
        return statistic_names((*CONTOUR_NAMES, "pitch"))
