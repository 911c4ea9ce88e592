"""The robustness paper's test of whether one training set's error is higher than a reference's."""

import math
from collections.abc import Sequence

import numpy as np

from serbench.results.tallies import Tally


def z_test(tallies: Sequence[Tally], reference: Sequence[Tally]) -> tuple[float, float]:
    """z and p as Zhu-Zhou et al. (2022) have them: two samples, of every fold's error in every cell.

    It takes overlapping folds and noisy copies for independent evidence, so it is for comparing with that paper.
    """
    ours, theirs = (np.concatenate([tally.fold_errors for tally in side]) for side in (tallies, reference))
    if len(ours) < 2 or not (np.ptp(ours) or np.ptp(theirs)):
        return math.nan, math.nan
    z = (ours.mean() - theirs.mean()) / math.sqrt(ours.var(ddof=1) / len(ours) + theirs.var(ddof=1) / len(theirs))
    return z, math.erfc(z / math.sqrt(2)) / 2
