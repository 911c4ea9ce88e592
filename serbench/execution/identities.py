"""What a component's results depend on, and so the key that they are kept under.

A built-in depends on its code and its options alone. A plugin may depend on anything, so its key also holds its answer
to a probe, asked afresh by each command, and the state of the files that it has been seen to read.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from serbench.components.answers import part_of
from serbench.components.configured import Configured, Spec
from serbench.components.features import FeatureSet
from serbench.errors import blaming
from serbench.execution.cache.digests import digest
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.keys import Contents, Keys
from serbench.execution.cache.store import Store
from serbench.execution.executor import Crash, Executor
from serbench.execution.probing import Answer, Probe, ProbeJob


@dataclass(frozen=True, eq=False)
class Identity:
    """`answer` is to the probe, during which the component had `read` these files. A built-in is not probed."""

    configured: Configured[Any]
    contents: Contents
    inputs: Inputs
    answer: Answer = field(default_factory=list)
    read: dict[Path, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.inputs.key

    @property
    def is_built_in(self) -> bool:
        return not self.contents.sources and not self.contents.has_objects


def _part(owner: Configured[Any], part: str) -> Configured[FeatureSet] | None:
    """One of a component's feature sets, if it has that one."""
    with blaming(owner.spec.name):
        features = part_of(owner.component, part)
    spec: Spec[Any] = replace(owner.spec, parts=(*owner.spec.parts, part))
    return None if features is None else Configured(spec, features, owner.label)


class Identities:
    """Each is worked out once per command."""

    def __init__(self, store: Store, keys: Keys, executor: Executor) -> None:
        self._store = store
        self._executor = executor
        self._keys = keys
        self.unprobed = cache(self._unprobed)
        self.of = cache(self._of)
        self.part = cache(_part)

    def _unprobed(self, configured: Configured[Any]) -> Identity:
        contents = self._keys.contents(configured.component)
        inputs = Inputs(
            contents.key, frozenset(contents.sources), frozenset(contents.paths), frozenset(contents.libraries)
        )
        return Identity(configured, contents, inputs)

    def _of(self, configured: Configured[Any], ask: Probe) -> Identity:
        identity = self.unprobed(configured)
        return identity if identity.is_built_in else self.probed(identity, ask)

    def probed(self, identity: Identity, ask: Probe) -> Identity:
        component, spec = identity.configured.component, identity.configured.spec
        with blaming(spec.name):
            alone = component.uses_gpu()
        job = ProbeJob(self._store, spec, identity.inputs, ask)
        ((_, result),) = self._executor.run(f"Probing {spec.name}", [job], alone)
        answer, read = ([], {}) if isinstance(result, Crash) else result
        inputs = replace(identity.inputs, key=digest(identity.key, *answer)).as_they_are_now(self._store)
        return replace(identity, inputs=inputs, answer=answer, read=read)
