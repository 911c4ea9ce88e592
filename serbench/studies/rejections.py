"""With `skip_bad_audio`, a clip that one feature set rejects leaves its experiment, so that entries test alike."""

from collections import defaultdict
from collections.abc import Iterable

from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore, leave_out
from serbench.planning.grid import Fit

Rejected = dict[str, set[str]]
"""By experiment, the digests of the clips that one of its feature sets cannot take."""


def rejected_clips(session: Session, features: FeatureStore, fits: Iterable[tuple[str, Fit]]) -> Rejected:
    """`fits` come with their experiments' names. The clips are listed as left out."""
    if not (session.skip_bad_audio and features.has_failures):
        return {}
    rejected: Rejected = defaultdict(set)
    for experiment, fit in fits:
        parts = [part for stack in (*fit.learnt_from, *fit.tests.values()) for part in stack.needed]
        for manifest, reasons in features.rejected(fit.learner.extractors, parts).items():
            leave_out(session, manifest, reasons)
            rejected[experiment].update(manifest.clips["audio"][list(reasons)])
    return {experiment: clips for experiment, clips in rejected.items() if clips}
