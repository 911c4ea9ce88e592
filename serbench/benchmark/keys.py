"""A model whose fields are the keys of a section of the file. Reading, the schema and the record all follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic.fields import FieldInfo

from serbench.benchmark.chains import Condition
from serbench.benchmark.reader import Value
from serbench.components.registry import Registry

Schema = dict[str, Any]
References = Mapping[type, Schema]
"""By kind of component, the schema of any one of it."""

NAME: Schema = {"type": ["string", "number"]}


class Section(BaseModel):
    """It is filled key by key, and never validated whole, so that one fault does not hide the rest of the file."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True, protected_namespaces=())


@dataclass
class Reading:
    """What a key's value is read against. `earlier` has the section's keys that come before it."""

    registry: Registry
    conditions: dict[str, list[Condition]]
    earlier: dict[str, Any] = field(default_factory=dict)
    places: dict[Any, str] = field(default_factory=dict)
    """The file and line of each key, by name, and of each component."""


class Syntax:
    """How a key's value is written. A field names one in its annotation, unless it is plain data."""

    def read(self, value: Value, reading: Reading) -> Any:
        """The value, less whatever is at fault."""
        raise NotImplementedError

    def schema(self, references: References) -> Schema:
        raise NotImplementedError

    def record(self, value: Any, registry: Registry) -> Any:
        """For run.json."""
        return value

    def written(self, recorded: Any) -> Any:
        """From run.json back to what a benchmark file would say."""
        return recorded


@dataclass(frozen=True)
class Plain(Syntax):
    declared: FieldInfo

    @property
    def _annotation(self) -> Any:
        return self.declared.rebuild_annotation()

    def read(self, value: Value, reading: Reading) -> Any:
        if value.data is self.declared.default:
            return value.data
        return value.typed(self._annotation, self.declared.default)

    def schema(self, references: References) -> Schema:
        return TypeAdapter(self._annotation).json_schema()


def key(description: str, default: Any = ...) -> Any:
    """A field with its default as a file would write it. Without one, the key is required."""
    return Field(default, description=description)


def syntax_of(declared: FieldInfo) -> Syntax:
    return next((marker for marker in declared.metadata if isinstance(marker, Syntax)), Plain(declared))


def values_of(section: type[Section], written: Value) -> dict[str, Value]:
    """Each key's value, or its default. Unknown keys are faults, and a required one that is absent is left out."""
    values = written.mapping(section.model_fields)
    missing = [name for name, declared in section.model_fields.items() if declared.is_required() and name not in values]
    has_other_faults = not isinstance(written.data, dict | None) or len(values) < len(written.data or {})
    if missing and not has_other_faults:
        written.fault(f"'{written.key}' needs {', '.join(missing)}")
    for name, declared in section.model_fields.items():
        if name not in values and name not in missing:
            values[name] = Value(written.document, declared.default, (*written.place, name))
    return values


def read_keys(section: type[Section], values: Mapping[str, Value], reading: Reading) -> dict[str, Any]:
    for name, declared in section.model_fields.items():
        if name in values:
            reading.places[name] = values[name].where
            reading.earlier[name] = syntax_of(declared).read(values[name], reading)
        else:
            reading.earlier[name] = ()
    return reading.earlier


def schema_of(section: type[Section], references: References) -> Schema:
    properties = {}
    for name, declared in section.model_fields.items():
        properties[name] = syntax_of(declared).schema(references) | {"description": declared.description}
        if not declared.is_required() and declared.default is not None:
            properties[name]["default"] = declared.default
    required = [name for name, declared in section.model_fields.items() if declared.is_required()]
    return closed_mapping(properties) | {"required": required}


def record_of(section: type[Section], values: Section, registry: Registry) -> dict[str, Any]:
    """Every key, with its defaults filled in and its grids expanded."""
    fields = section.model_fields
    return {name: syntax_of(declared).record(getattr(values, name), registry) for name, declared in fields.items()}


def written_from(section: type[Section], record: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `record_of`, for the keys that the record has."""
    fields = section.model_fields
    return {name: syntax_of(fields[name]).written(recorded) for name, recorded in record.items() if name in fields}


def closed_mapping(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def one_or_more(item: Schema) -> Schema:
    return {"anyOf": [{"type": "array", "items": item}, item]}
