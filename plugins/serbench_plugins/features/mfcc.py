"""The cepstra that both papers start from, and the names of their 39 contours."""

from functools import cache
from typing import Literal

import numpy as np

from serbench_plugins.features.spectra import cepstral_basis, mel_bank, short_spectra

BANDS = 26
CEPSTRA = 13
FULL_SCALE = 32768  # HTK works on 16-bit integers, which sets c0 and gives the floor of 1 its meaning
CONTOUR_NAMES = tuple(f"{kind}[{order}]" for kind in ("mfcc", "mfcc_de", "mfcc_de_de") for order in range(CEPSTRA))

Spectrum = Literal["magnitude", "power"]


def cepstra(samples: np.ndarray, spectrum: Spectrum) -> np.ndarray:
    """(frames, 13): c0 to c12, at 100 frames a second."""
    magnitudes = np.abs(short_spectra(samples))
    return cepstra_of((magnitudes if spectrum == "magnitude" else np.square(magnitudes)) @ bank_for(spectrum))


def cepstra_of(bands: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(bands, 1)) @ cepstral_basis(BANDS, CEPSTRA)


@cache
def bank_for(spectrum: Spectrum) -> np.ndarray:
    return mel_bank(BANDS) * FULL_SCALE ** (2 if spectrum == "power" else 1)


def statistic_names(contours: tuple[str, ...]) -> list[str]:
    return [f"{contour}_{statistic}" for statistic in ("mean", "std") for contour in contours]
