"""Components inside a worker: made once from the names and options that tasks carry."""

import json
import random
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from serbench.components.base import Component
from serbench.errors import RunError
from serbench.registry import Registry, Setting, Spec

C = TypeVar("C", bound=Component)

_registry = lru_cache(1)(Registry)


def component(spec: Spec[C]) -> C:
    made: C = _make(spec.setting, spec.kind, json.dumps({spec.name: spec.options}, default=str))
    return made


@lru_cache(256)
def _make(setting: Setting, kind: type[Component], written: str) -> Any:
    registry = _registry(setting)
    if problems := list(registry.problems()):
        raise RunError(f"in a worker, {problems[0]}")
    return registry.choose(kind, json.loads(written)).component


def seed_globals(seed: int) -> None:
    """Plugins are told to use the seed that they are given. Those that use a global generator are repeatable too."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
