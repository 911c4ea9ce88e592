"""Components inside a worker: made once from the names and options that jobs carry."""

import json
from functools import lru_cache
from typing import Any, TypeVar

from serbench.components.base import Component
from serbench.components.configured import Environment, Spec
from serbench.components.registry import Registry
from serbench.errors import RunError

C = TypeVar("C", bound=Component)

_registry = lru_cache(1)(Registry)


def component(spec: Spec[C]) -> C:
    made: C = _make(spec.environment, spec.kind, json.dumps({spec.name: spec.options}, default=str))
    return made


@lru_cache(256)
def _make(environment: Environment, kind: type[Component], written: str) -> Any:
    registry = _registry(environment)
    if problems := list(registry.problems()):
        raise RunError(f"in a worker, {problems[0]}")
    return registry.configure(kind, json.loads(written)).component
