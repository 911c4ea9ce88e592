"""With `skip_bad_audio`, a clip that one feature set rejects leaves its experiment, so that entries test alike."""

from collections import defaultdict
from collections.abc import Iterable

from serbench.planning.grid import Fit
from serbench.planning.pools import Rejected
from serbench.running.features import FeatureStock, leave_out
from serbench.session import Session


def rejected_clips(session: Session, stock: FeatureStock, fits: Iterable[tuple[str, Fit]]) -> Rejected:
    """`fits` come with their experiments' names. The clips are listed as left out."""
    rejected: Rejected = defaultdict(set)
    for experiment, fit in fits if session.skip_bad_audio and stock.has_failures else ():
        stretches = [stretch for block in (fit.train, *fit.tests.values()) for stretch in block.needed]
        for manifest, reasons in stock.rejected(fit.learner.views, stretches).items():
            leave_out(session, manifest, reasons)
            rejected[experiment].update(manifest.clips["audio"][list(reasons)])
    return {experiment: clips for experiment, clips in rejected.items() if clips}
