"""Plugins are told to use the seed that they are given. Those that use a global generator are made repeatable too."""

import random
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress

import numpy as np

from serbench.components.devices import chosen_device


def prepare_torch(libraries: Collection[str]) -> None:
    """A plugin that imports torch, or turns to a GPU, only when it runs would find it unseeded the first time.

    A GPU also adds numbers in whatever order its threads finish, unless it is told not to.
    """
    if "torch" not in libraries:
        return
    with suppress(ImportError):
        import torch

        if chosen_device() != "cpu" and torch.cuda.is_available():
            torch.cuda.init()  # which takes none of its memory
            if not torch.are_deterministic_algorithms_enabled():
                torch.set_deterministic_debug_mode("warn")  # of an operation that has no repeatable form
                torch.utils.deterministic.fill_uninitialized_memory = False


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        for generator in (torch.default_generator, *torch.cuda.default_generators):
            generator.manual_seed(seed)


def seed_for_training(seed: int) -> None:
    """The generators of other accelerators than CUDA's too, which is too slow to do for each clip."""
    seed_globals(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


@contextmanager
def generators_kept() -> Iterator[None]:
    """Afterwards, the global generators are as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    torch = sys.modules.get("torch")
    try:
        with torch.random.fork_rng(range(len(torch.cuda.default_generators))) if torch else nullcontext():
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
