"""Noise that a test condition holds out must not be heard in training, through any condition."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from serbench.benchmark.chains import Condition
from serbench.components.augmenter import Recording, Role
from serbench.components.base import leaves
from serbench.errors import InputError
from serbench.planning.augmented import Drawn
from serbench.planning.cross_validation import CrossValidation


def refuse_heard_noise(validation: CrossValidation, drawn: Drawn) -> None:
    """Each pool of noise divides itself soundly, but two pools can overlap: a folder, and one file in it."""

    def recordings(conditions: Iterable[Condition], role: Role) -> dict[Recording, str]:
        """Each with the condition that draws it."""
        found: dict[Recording, str] = {}
        for condition in conditions:
            for manifest, chain in product(validation.clips.manifests, condition.chains):
                choices = leaves(list(dict.fromkeys(drawn[manifest, chain, role].choices)))
                found |= {choice: condition.label for choice in choices if isinstance(choice, Recording)}
        return found

    tested = recordings(validation.experiment.test, "test")
    held_out = [recording for recording in tested if recording.held_out]
    if not held_out:
        return
    heard = defaultdict(list)
    for recording, condition in recordings(validation.experiment.training_conditions, "train").items():
        heard[recording.content].append((recording, condition))
    for recording in held_out:
        for other, condition in heard[recording.content]:
            if other.start < recording.end and recording.start < other.end:
                raise InputError(
                    f"the test condition '{tested[recording]}' holds out {recording.path}, but the training condition"
                    f" '{condition}' hears it. Give both the same `path` and `pool`, or separate recordings."
                )
