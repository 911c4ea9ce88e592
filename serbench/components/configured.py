"""A component with its options: as the main process holds it, and as it travels to a worker."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar
from uuid import UUID, uuid4

from serbench.components.base import Component
from serbench.components.objects import PythonObject

C = TypeVar("C", bound=Component)


@dataclass(frozen=True)
class Environment:
    """All that another process needs to make the same components: absolute paths only.

    `defaults` are options by kind and name (`classifier lr`), in place of today's. A run records those of its time.
    `token` is new for each command, so that a cluster's long-lived workers load the plugin files afresh.
    """

    data: Path
    plugin_files: tuple[Path, ...] = ()
    defaults: Mapping[str, dict[str, Any]] = field(default_factory=dict, compare=False)
    token: UUID = field(default_factory=uuid4)


@dataclass(frozen=True)
class Spec(Generic[C]):
    """A component as a job carries it: a name and plain options, or a `python_object`.

    With `parts`, it stands for a feature set that the component leads to, by `part_of` with each in turn.
    """

    environment: Environment
    kind: type[C]
    name: str
    options: dict[str, Any]
    python_object: PythonObject | None = None
    parts: tuple[str, ...] = ()

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for those that make the same component."""
        return self.environment, self.kind, self.parts, json.dumps(self.written(), default=str)

    def written(self, pinned: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """As a benchmark has it."""
        return {self.name: self.python_object or {**self.options, **(pinned or {})}}


@dataclass(frozen=True, eq=False)
class Configured(Generic[C]):
    """A validated component, with its name in results."""

    spec: Spec[C]
    component: C
    label: str

    @property
    def written(self) -> dict[str, Any]:
        """What makes this very component again."""
        return self.spec.written(self.component.pinned_options())
