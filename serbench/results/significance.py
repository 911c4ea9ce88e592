"""Is one training set's error higher than a reference's? Both tests are one-tailed, over the same test cells."""

import math
from collections.abc import Sequence

import numpy as np

from serbench.results.statistics import FEWEST_SPEAKERS, ratio
from serbench.results.tallies import Tally


def z_test(tallies: Sequence[Tally], reference: Sequence[Tally]) -> tuple[float, float]:
    """z and p as Zhu-Zhou et al. (2022) have them: two samples, of every fold's error in every cell.

    It takes overlapping folds and noisy copies for independent evidence, so it is for comparing with that paper.
    """
    ours, theirs = (np.concatenate([tally.fold_errors for tally in side]) for side in (tallies, reference))
    if len(ours) < 2:
        return math.nan, math.nan
    z = ratio(ours.mean() - theirs.mean(), math.sqrt(ours.var(ddof=1) / len(ours) + theirs.var(ddof=1) / len(theirs)))
    return z, math.erfc(z / math.sqrt(2)) / 2


def paired_speaker_p(tallies: Sequence[Tally], reference: Sequence[Tally]) -> float:
    """A paired t-test of each speaker's error rate. More predictions of the same clips add no evidence."""
    from scipy.special import stdtr

    differences = _speaker_errors(tallies) - _speaker_errors(reference)
    speakers = len(differences)
    if speakers < FEWEST_SPEAKERS:
        return math.nan
    return float(stdtr(speakers - 1, -ratio(differences.mean(), differences.std(ddof=1) / math.sqrt(speakers))))


def _speaker_errors(tallies: Sequence[Tally]) -> np.ndarray:
    return np.mean([1 - np.einsum("sii->s", tally.counts) / tally.counts.sum(axis=(1, 2)) for tally in tallies], axis=0)
