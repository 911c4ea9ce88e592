"""The cepstra that both papers start from, and the names of their 39 contours."""

from functools import cache
from typing import Literal

import numpy as np

from serbench_plugins.features.spectra import BandedMatrix, cepstral_basis, mel_bank, short_spectra

BANDS = 26
CEPSTRA = 13
FULL_SCALE = 32768  # HTK works on 16-bit integers, which sets c0 and gives the floor of 1 its meaning
CONTOUR_NAMES = tuple(f"{kind}[{order}]" for kind in ("mfcc", "mfcc_de", "mfcc_de_de") for order in range(CEPSTRA))

Spectrum = Literal["magnitude", "power"]


def cepstra(samples: np.ndarray, spectrum: Spectrum) -> np.ndarray:
    """(frames, 13): c0 to c12, at 100 frames a second."""
    magnitudes = np.abs(short_spectra(samples))
    return cepstra_of(magnitudes if spectrum == "magnitude" else np.square(magnitudes), spectrum)


def cepstra_of(spectra: np.ndarray, spectrum: Spectrum) -> np.ndarray:
    return np.log(np.maximum(spectra @ _bank(spectrum), 1)) @ cepstral_basis(BANDS, CEPSTRA)


@cache
def _bank(spectrum: Spectrum) -> BandedMatrix:
    return BandedMatrix(mel_bank(BANDS) * FULL_SCALE ** (2 if spectrum == "power" else 1), block_columns=16)


def statistic_names(contours: tuple[str, ...]) -> list[str]:
    return [f"{contour}_{statistic}" for statistic in ("mean", "std") for contour in contours]
