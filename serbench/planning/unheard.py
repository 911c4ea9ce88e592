"""Checking that noise which is held out for testing really is, across all of an experiment's conditions."""

from collections import defaultdict
from collections.abc import Iterable

from serbench.benchmark.model import Condition
from serbench.components.augmenter import Recording, Role
from serbench.components.base import leaves
from serbench.errors import InputError
from serbench.planning.copies import CopyPlanner
from serbench.planning.grid import Trial


def check_unheard(planner: CopyPlanner, trial: Trial) -> None:
    """Each pool divides itself soundly, but two pools can overlap: a folder, and one file in it."""

    def drawn(conditions: Iterable[Condition], role: Role) -> dict[Recording, str]:
        return {
            choice: condition.label
            for condition in conditions
            for chain in condition.chains
            for manifest in trial.pool.manifests
            for choices in dict.fromkeys(planner.copies(manifest, chain, role).choices)
            for choice in leaves(choices)
            if isinstance(choice, Recording)
        }

    held_out = {found: name for found, name in drawn(trial.experiment.test, "test").items() if found.held_out}
    if not held_out:
        return
    heard = defaultdict(list)
    for recording, name in drawn({part: None for stack in trial.experiment.train for part in stack}, "train").items():
        heard[recording.content].append((recording, name))
    for recording, test in held_out.items():
        for other, train in heard[recording.content]:
            if other.start < recording.end and recording.start < other.end:
                raise InputError(
                    f"the test condition '{test}' holds out {recording.path}, but the training condition '{train}'"
                    " hears it. Give both the same `path` and `pool`, or separate recordings."
                )
