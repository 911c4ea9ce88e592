"""Components inside a worker: made once from the names and options that jobs carry."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from serbench.components.answers import part_of
from serbench.components.base import Component
from serbench.components.configured import Spec
from serbench.components.registry import Registry
from serbench.errors import RunError

C = TypeVar("C", bound=Component)

worker_registry = lru_cache(1)(Registry)


def component(spec: Spec[C]) -> C:
    made: C = _make(spec)
    return made


@cached(LRUCache(256), lambda spec: spec.key)
def _make(spec: Spec[Any]) -> Any:
    if spec.parts:
        return part_of(component(replace(spec, parts=spec.parts[:-1])), spec.parts[-1])
    registry = worker_registry(spec.environment)
    if problems := list(registry.problems()):
        raise RunError(f"in a worker, {problems[0]}")
    return registry.configure(spec.kind, spec.written()).component
