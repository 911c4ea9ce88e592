"""The syntax of an experiment's lists: of components, of conditions, and of inner lists of either."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from serbench.benchmark.chains import Condition
from serbench.benchmark.conditions import conditions_named
from serbench.benchmark.keys import NAME, Reading, References, Schema, Syntax, one_or_more
from serbench.benchmark.reader import Value
from serbench.components.base import Component
from serbench.components.configured import Configured
from serbench.components.grids import MOST_ENTRIES
from serbench.components.options import label, shown
from serbench.components.registry import Registry, takes_name
from serbench.errors import InputError

_NAMEABLE = ("corpora", "features", "classifiers", "systems", "split")


class Item(Syntax):
    """One item of a list. It is read as a list of entries, since a grid makes several."""

    def name(self, entry: Any) -> str:
        return str(entry.label)


@dataclass(frozen=True)
class ListOf(Syntax):
    """Results tell entries apart by name, so no name may come twice.

    With `optional`, the list may be null. With `may_be_empty`, null is an empty list.
    """

    item: Item
    optional: bool = False
    may_be_empty: bool = False

    def read(self, value: Value, reading: Reading) -> tuple[Any, ...] | None:
        if self.optional and value.data is None:
            return None
        entries: dict[str, Any] = {}
        for item in value.items(self.may_be_empty):
            for entry in self.item.read(item, reading):
                if (name := self.item.name(entry)) in entries:
                    remedy = "Remove one, or give each a `name`." if item.key in _NAMEABLE else "Remove one."
                    item.fault(f"'{name}' is listed twice in {item.key}. {remedy}")
                entries.setdefault(name, entry)
        return tuple(entries.values())

    def schema(self, references: References) -> Schema:
        return one_or_more(self.item.schema(references))

    def record(self, value: Sequence[Any] | None, registry: Registry) -> list[Any] | None:
        return None if value is None else [self.item.record(entry, registry) for entry in value]

    def written(self, recorded: list[Any] | None) -> list[Any] | None:
        return None if recorded is None else [self.item.written(entry) for entry in recorded]


@dataclass(frozen=True)
class ComponentOf(Item):
    kind: type[Component]

    def read(self, value: Value, reading: Reading) -> list[Configured[Any]]:
        components = []
        for expanded, settings in value.expanded():
            if component := expanded.component(reading.registry, self.kind):
                components.append(_told_apart(component, settings))
        reading.places.update(dict.fromkeys(components, value.where))
        return components

    def schema(self, references: References) -> Schema:
        return references[self.kind]

    def record(self, value: Configured[Any], registry: Registry) -> dict[str, Any]:
        """`written` makes the component again; `options` shows every value, defaults included."""
        options = registry.plain(dict(value.component)) | value.component.pinned_options()
        return {"label": value.label, "written": value.written, "options": options}

    def written(self, recorded: dict[str, Any]) -> Any:
        return recorded["written"]


def _told_apart(component: Configured[Any], settings: dict[str, Any]) -> Configured[Any]:
    """A `name` that a grid's entries share gains each one's values."""
    spec = component.spec
    if "name" not in spec.options or not takes_name(spec.kind, type(component.component)) or "name" in settings:
        return component
    name = label(component.label, settings)
    return Configured(replace(spec, options=spec.options | {"name": name}), component.component, name)


class ConditionName(Item):
    def read(self, value: Value, reading: Reading) -> list[Condition]:
        if not isinstance(value.data, str | int | float):
            is_list = isinstance(value.data, list)
            advice = "Only `train` stacks an inner list." if is_list else "Define it under `conditions`."
            value.fault(f"{value.key} takes names of conditions, not {shown(value.data)}. {advice}")
            return []
        try:
            return conditions_named(str(value.data), reading.conditions)
        except InputError as error:
            value.fault(str(error))
            return []

    def schema(self, references: References) -> Schema:
        return NAME

    def record(self, value: Condition, registry: Registry) -> str:
        return value.label


@dataclass(frozen=True)
class Together(Item):
    """An item, or an inner list of items that go together: once for each combination of their grids."""

    part: Item

    def read(self, value: Value, reading: Reading) -> list[tuple[Any, ...]]:
        parts = [self.part.read(item, reading) for item in value.items()]
        combinations = list(islice(product(*parts), MOST_ENTRIES + 1)) if parts else []
        if len(parts) > 1:
            value.document.count_entries(len(combinations))
        if len(combinations) > MOST_ENTRIES:
            value.fault(f"the grids here make over {MOST_ENTRIES:,} entries, which is the limit")
            return []
        if any(len(set(map(self.part.name, combination))) < len(combination) for combination in combinations):
            value.fault(f"this inner list of {value.key} holds the same entry twice. Remove one.")
            return []
        return combinations

    def name(self, entry: tuple[Any, ...]) -> str:
        return joined(entry)

    def schema(self, references: References) -> Schema:
        return one_or_more(self.part.schema(references))

    def record(self, value: tuple[Any, ...], registry: Registry) -> list[Any]:
        return [self.part.record(part, registry) for part in value]

    def written(self, recorded: list[Any]) -> list[Any]:
        return [self.part.written(part) for part in recorded]


def joined(parts: Sequence[Condition] | Sequence[Configured[Any]]) -> str:
    """The name of a stack or a concatenation: `a+b`."""
    return "+".join(part.label for part in parts)
