import numpy as np

import serbench
from serbench_plugins.features.mfcc import CONTOUR_NAMES, mfcc_contours, statistic_names


class MfccPitch(serbench.FeatureSet):
    """The 80 features of Zhu-Zhou et al. (2022): means, then deviations, of 39 MFCC contours and PEFAC pitch."""

    def extract(self, samples: np.ndarray) -> np.ndarray:
        from serbench_plugins.features.pefac import pefac

        samples = samples / (np.abs(samples).max() or 1)
        contours, track = mfcc_contours(samples, "power", delta_reach=4), pefac(samples)
        # With no voiced frame, the best guesses of all frames stand in: 0 Hz would be a wild outlier.
        pitch = track.hz[track.voiced] if track.voiced.any() else track.hz
        return np.hstack([contours.mean(axis=0), pitch.mean(), contours.std(axis=0), pitch.std()])

    def column_names(self) -> list[str]:
        return statistic_names((*CONTOUR_NAMES, "pitch"))
