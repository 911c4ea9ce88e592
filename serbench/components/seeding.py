"""Plugins are told to use the seed that they are given. Those that use a global generator are made repeatable too."""

import importlib
import random
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress

import numpy as np


def load_generators(libraries: Collection[str]) -> None:
    """A plugin that imports torch only when it runs would find it unseeded the first time."""
    if "torch" in libraries:
        with suppress(ImportError):
            importlib.import_module("torch")


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def seed_for_training(seed: int) -> None:
    """An accelerator's generators too, which is too slow to do for each clip."""
    seed_globals(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


@contextmanager
def generators_kept() -> Iterator[None]:
    """Afterwards, the global generators are as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with sys.modules["torch"].random.fork_rng(devices=[]) if "torch" in sys.modules else nullcontext():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For the user's own process."""
    with generators_kept():
        seed_globals(seed)
        yield
