import numpy as np

import serbench
from serbench_plugins import papers
from serbench_plugins.features.mfcc import CONTOUR_NAMES, cepstra, statistic_names
from serbench_plugins.features.spectra import fitted_derivative


class MfccPitch(serbench.FeatureSet):
    """The 80 features of Zhu-Zhou et al. (2022): means, then deviations, of 39 MFCC contours and PEFAC pitch."""

    citation = papers.ROBUSTNESS

    def extract(self, samples: np.ndarray) -> np.ndarray:
        from serbench_plugins.features.pefac import pefac

        samples = samples / (np.abs(samples).max() or 1)
        static, track = cepstra(samples, "power"), pefac(samples)
        contours = np.hstack([static, fitted_derivative(static, 1), fitted_derivative(static, 2)])
        # With no voiced frame, the best guesses of all frames stand in: 0 Hz would be a wild outlier.
        pitch = track.hz[track.voiced] if track.voiced.any() else track.hz
        return np.hstack([contours.mean(axis=0), pitch.mean(), contours.std(axis=0), pitch.std()])

    def column_names(self) -> list[str]:
        return statistic_names((*CONTOUR_NAMES, "pitch"))
