import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.features.mfcc import CONTOUR_NAMES, Spectrum, cepstra, statistic_names
from serbench_plugins.features.spectra import deltas


class MfccDA(serbench.FeatureSet):
    """HTK's 13 MFCCs with deltas and accelerations: 39 contours as frames, or their 78 means and deviations."""

    spectrum: Spectrum = Field("magnitude", description="What the mel bands sum: magnitude or power.")

    def extract_frames(self, samples: np.ndarray) -> np.ndarray:
        static = cepstra(samples, self.spectrum)
        velocity = deltas(static)
        return np.hstack([static, velocity, deltas(velocity)])

    def extract(self, samples: np.ndarray) -> np.ndarray:
        contours = self.extract_frames(samples)
        return np.concatenate([contours.mean(axis=0), contours.std(axis=0)])

    def column_names(self) -> list[str]:
        return statistic_names(CONTOUR_NAMES)
