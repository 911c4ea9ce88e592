import numpy as np

import serbench
from serbench_plugins import papers
from serbench_plugins.features.mfcc import CONTOUR_NAMES, bank_for, cepstra_of, statistic_names
from serbench_plugins.features.spectra import FFT_SIZE, HOP, PRE_EMPHASIS, WINDOW, hamming


class MfccPitch(serbench.FeatureSet):
    """The 80 features of Zhu-Zhou et al. (2022): means, then deviations, of 39 MFCC contours and PEFAC pitch."""

    citation = papers.ROBUSTNESS

    def extract(self, samples: np.ndarray) -> np.ndarray:
        from serbench_plugins.features.banded import band_sums
        from serbench_plugins.features.contours import contour_statistics, mean_and_deviation
        from serbench_plugins.features.peaks import to_peak
        from serbench_plugins.features.pefac import pefac
        from serbench_plugins.features.spectrogram import power_spectrogram

        samples = to_peak(np.ascontiguousarray(samples, np.float32))
        power = power_spectrogram(samples, hamming(WINDOW), HOP, FFT_SIZE, float(PRE_EMPHASIS))
        cepstral = contour_statistics(cepstra_of(band_sums(power.T, bank_for("power")).T))
        track = pefac(samples)
        # With no voiced frame, the best guesses of all frames stand in: 0 Hz would be a wild outlier.
        pitch = track.hz[track.voiced] if track.voiced.any() else track.hz
        return np.concatenate([cepstral, mean_and_deviation(pitch[None])], axis=1).ravel()

    def column_names(self) -> list[str]:
        return statistic_names((*CONTOUR_NAMES, "pitch"))
