"""The benchmark file's JSON Schema, from the installed components."""

import warnings

from pydantic.json_schema import models_json_schema

from serbench.benchmark.definition import BenchmarkKeys
from serbench.benchmark.keys import NAME, Schema, closed_mapping, schema_of
from serbench.components.base import Component
from serbench.components.classifier import Classifier
from serbench.components.registry import Registry, takes_name


def benchmark_schema(registry: Registry) -> Schema:
    classes = [*registry.classes, *(cls for named in registry.classes.values() for cls in named.values())]
    with warnings.catch_warnings(action="ignore"):  # about defaults that are not JSON
        references, models = models_json_schema([(cls, "validation") for cls in dict.fromkeys(classes)])
    definitions: dict[str, Schema] = models["$defs"]
    reference: dict[type, Schema] = {cls: schema for (cls, _), schema in references.items()}

    def definition(cls: type[Component]) -> Schema:
        return definitions[reference[cls]["$ref"].rpartition("/")[2]]

    for kind, named in registry.classes.items():
        for cls in dict.fromkeys(named.values()):
            if takes_name(kind, cls):
                definition(cls).setdefault("properties", {})["name"] = NAME | {
                    "description": "What to call it in results."
                }
            _allow_lists(definition(cls), ["grid", "tune"] if kind is Classifier else ["grid"])
        # Wherever a kind stands, in an experiment or in another component's option, any component of it may.
        bare = [{"const": name, "description": definition(cls).get("description", "")} for name, cls in named.items()
                if "required" not in definition(cls)]  # fmt: skip
        with_options = closed_mapping(
            {name: {"anyOf": [reference[cls], {"type": "null"}]} for name, cls in named.items()}
        )
        definition(kind).clear()
        definition(kind)["anyOf"] = [*bare, with_options | {"minProperties": 1, "maxProperties": 1}]

    keys = schema_of(BenchmarkKeys, reference)
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "serbench benchmark file", **keys, "$defs": definitions}


def _allow_lists(component: Schema, words: list[str]) -> None:
    """`{grid: [...]}` may stand in place of any option's value."""
    for option, schema in component.get("properties", {}).items():
        notes = {key: schema.pop(key) for key in ("title", "description", "default") if key in schema}
        lists = [closed_mapping({word: {"type": "array", "items": schema}}) | {"required": [word]} for word in words]
        component["properties"][option] = notes | {"anyOf": [schema, *lists]}
