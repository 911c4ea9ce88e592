"""A chain of augmenters as a job carries it."""

from dataclasses import dataclass

from serbench.components.augmenter import Augmenter
from serbench.components.configured import Spec
from serbench.components.snr import Level
from serbench.execution.cache.inputs import Inputs


@dataclass(frozen=True)
class Link:
    """One augmenter of a chain. `key` stands for the chain up to and including it."""

    spec: Spec[Augmenter]
    level: Level | None
    seed: str
    key: str
    inputs: Inputs
    is_built_in: bool
