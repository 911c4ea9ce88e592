"""From samples to the 38 contours, and from those to the 1,582 values.

The definitions are those of openSMILE's IS10_paraling_compat, less its two faults: loudness takes in the whole frame,
not its first sample, and a jitter cycle counts if it correlates above 0.5, not by the luck of rounding.
"""

import numpy as np

from serbench import RATE
from serbench_plugins.features.ec2010 import names, shs
from serbench_plugins.features.ec2010.functionals import functionals
from serbench_plugins.features.ec2010.jitter import jitter_and_shimmer
from serbench_plugins.features.ec2010.lsp import line_spectral_frequencies
from serbench_plugins.features.spectra import (
    HOP,
    WINDOW,
    cepstral_basis,
    deltas,
    frames,
    hamming,
    mel_bank,
    short_spectra,
    with_ends,
)

UNSEEN_FRAMES = 3  # the functionals stop this far short of the end
SHORTEST_SAMPLES = shs.WINDOW + UNSEEN_FRAMES * HOP
SCALE = np.float32(32768 / 32767)
REFERENCE_INTENSITY = 1e-6
VOICED_COLUMNS = [names.FUNCTIONALS.index(name) for name in names.VOICED_FUNCTIONALS]


def ec2010_vector(samples: np.ndarray) -> np.ndarray:
    raw = contours(np.pad(samples, (0, max(SHORTEST_SAMPLES - len(samples), 0))) * SCALE)
    padded = with_ends(raw, 1, 1)
    smooth = (padded[:-2] + padded[1:-1] + padded[2:]) / 3
    both = np.stack([smooth.T, deltas(smooth).T])[:, :, :-UNSEEN_FRAMES]
    general, voiced = (part.reshape(-1, both.shape[2]) for part in np.split(both, [len(names.CONTOURS)], axis=1))
    is_voiced = raw[:-1, len(names.CONTOURS)] > 0
    onsets = is_voiced[0] + np.count_nonzero(is_voiced[1:] > is_voiced[:-1])
    return np.concatenate(
        [
            functionals(general, skip_zeros=False).ravel(),
            functionals(voiced, skip_zeros=True)[:, VOICED_COLUMNS].ravel(),
            [onsets, len(is_voiced) * HOP / RATE],
        ]
    )


def contours(samples: np.ndarray) -> np.ndarray:
    """(60 ms frames, 38), in the order of `names`. The 25 ms frames share their starts with the 60 ms ones."""
    pitch, envelope, voicing = shs.pitch_contours(samples)
    short = samples[: len(pitch) * HOP + WINDOW]
    spectra = short_spectra(short)
    power = np.square(np.abs(spectra))
    intensity = np.einsum("fn,n->f", frames(np.square(short), WINDOW, HOP), hamming(WINDOW)) / hamming(WINDOW).sum()
    # These have one frame fewer than the others.
    pitched = np.column_stack([envelope, voicing, pitch, jitter_and_shimmer(samples, pitch, RATE, HOP, shs.WINDOW)])
    return np.column_stack(
        [
            (intensity / REFERENCE_INTENSITY) ** 0.3,
            np.log(np.maximum(power @ mel_bank(26, 20), 1e-8)) @ cepstral_basis(26, 15),
            np.log(np.maximum(power @ mel_bank(8, 20, 6500), 1e-12)),
            line_spectral_frequencies(spectra),
            with_ends(pitched, 0, 1),
        ]
    ).astype(np.float32)
