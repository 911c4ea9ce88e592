"""What an experiment trains and tests: classifiers on features, and whole systems."""

from dataclasses import dataclass
from typing import Any

from serbench.benchmark.keys import Reading, References, Schema
from serbench.benchmark.lists import ComponentOf, Item, joined
from serbench.benchmark.reader import Value
from serbench.components.base import defines, nested
from serbench.components.classifier import Classifier
from serbench.components.configured import Configured
from serbench.components.features import FeatureSet
from serbench.components.registry import Registry
from serbench.components.system import Pair, System


@dataclass(frozen=True)
class Entry:
    """A classifier on some concatenated `features`, or a system with none. `listed` is its item of `systems`."""

    learner: Configured[Any]
    features: tuple[Configured[FeatureSet], ...] = ()
    listed: Configured[System] | None = None

    @property
    def name(self) -> str:
        if not self.features:
            return self.learner.label
        if self.listed and "name" in self.listed.spec.options:
            return self.listed.label
        return f"{joined(self.features)} + {self.learner.label}"

    @property
    def columns(self) -> dict[str, str]:
        """Its names in results."""
        classifier = self.learner.label if self.features else ""
        return {"system": self.name, "features": joined(self.features), "classifier": classifier}

    @property
    def is_untrained(self) -> bool:
        return not self.features and not defines(self.learner.component, "fit")

    @property
    def is_imported(self) -> bool:
        return self.is_untrained and defines(self.learner.component, "look_up")

    @property
    def is_pretrained(self) -> bool:
        return any(inner.is_pretrained for part in (self.learner, *self.features) for inner in nested(part.component))

    @property
    def trained_on(self) -> tuple[str, ...]:
        return self.listed.component.trained_on if self.listed else ()


class SystemEntry(Item):
    """An item of `systems`. A pair becomes what `features` and `classifiers` would have made."""

    system = ComponentOf(System)

    def read(self, value: Value, reading: Reading) -> list[Entry]:
        entries = [self._entry(system, reading.registry) for system in self.system.read(value, reading)]
        for entry in entries:
            reading.places.update(dict.fromkeys([entry.learner, *entry.features], value.where))
        return entries

    def _entry(self, system: Configured[System], registry: Registry) -> Entry:
        if not isinstance(system.component, Pair):
            return Entry(system, (), system)
        written = system.spec.options["features"]
        features = (
            registry.configure(FeatureSet, part) for part in (written if isinstance(written, list) else [written])
        )
        return Entry(registry.configure(Classifier, system.spec.options["classifier"]), tuple(features), system)

    def name(self, entry: Entry) -> str:
        return entry.name

    def schema(self, references: References) -> Schema:
        return self.system.schema(references)

    def record(self, value: Entry, registry: Registry) -> dict[str, Any]:
        assert value.listed
        recorded = self.system.record(value.listed, registry) | {"label": value.name}
        if value.features:
            parts = {"features": [part.written for part in value.features], "classifier": value.learner.written}
            recorded["written"] = value.listed.spec.written(parts)
        return recorded

    def written(self, recorded: dict[str, Any]) -> Any:
        return self.system.written(recorded)
