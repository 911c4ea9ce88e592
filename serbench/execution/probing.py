"""Running a component on small, fixed, synthetic input. A change in its answer shows a change that no key can see."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from serbench.components.configured import Spec
from serbench.components.seeding import prepare_torch, seed_globals
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.store import Store
from serbench.execution.cache.warnings import catching_warnings
from serbench.execution.instances import component

Answer = list[np.ndarray]
"""An array for each thing that was asked. It is empty where the component raised."""

Probe = Callable[[Any], Answer]
"""Asks a component."""


def attempt(question: Callable[[], Any]) -> np.ndarray:
    """A component that fails here is left to fail on real input, where the message can name the recording."""
    seed_globals(0)
    try:
        with catching_warnings():
            return np.array(question(), np.float32)
    except (Exception, SystemExit):
        return np.zeros(0, np.float32)


@dataclass(frozen=True)
class ProbeJob:
    """Returns the answer to `ask(component)`, and the content of the files that the component has read."""

    store: Store
    spec: Spec[Any]
    inputs: Inputs
    ask: Probe

    @property
    def weight(self) -> float:
        return 1

    def __call__(self) -> tuple[Answer, dict[Path, str]]:
        prepare_torch(self.inputs.libraries)
        return self.ask(component(self.spec)), self.inputs.read_here(self.store)
