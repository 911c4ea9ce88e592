"""The benchmark file's JSON Schema, from the installed components."""

import warnings
from typing import Any

from pydantic.json_schema import models_json_schema

from serbench.components.augmenter import Augmenter
from serbench.components.base import Component
from serbench.components.classifier import Classifier
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.registry import Registry
from serbench.results.metrics import METRICS

Schema = dict[str, Any]

_NAME: Schema = {"type": ["string", "number"]}
_SWITCH: Schema = {"type": "boolean", "default": False}


def benchmark_schema(registry: Registry) -> Schema:
    classes = [*registry.classes, *(cls for own in registry.classes.values() for cls in own.values())]
    with warnings.catch_warnings(action="ignore"):  # about defaults that are not JSON
        references, models = models_json_schema([(cls, "validation") for cls in dict.fromkeys(classes)])
    definitions: dict[str, Schema] = models["$defs"]
    reference = {cls: own for (cls, _), own in references.items()}

    def definition(cls: type[Component]) -> Schema:
        return definitions[reference[cls]["$ref"].rpartition("/")[2]]

    for kind, named in registry.classes.items():
        for cls in dict.fromkeys(named.values()):
            _allow_lists(definition(cls), ["grid", "tune"] if kind is Classifier else ["grid"])
        # Wherever a kind stands, in an experiment or in another component's option, any component of it may.
        bare = [{"const": name, "description": definition(cls).get("description", "")} for name, cls in named.items()
                if "required" not in definition(cls)]  # fmt: skip
        with_options = _mapping({name: {"anyOf": [reference[cls], {"type": "null"}]} for name, cls in named.items()})
        definition(kind).clear()
        definition(kind)["anyOf"] = [*bare, with_options | {"minProperties": 1, "maxProperties": 1}]

    experiment = {
        "corpora": _one_or_more(reference[Corpus]),
        "relabel": {"type": "object", "additionalProperties": _NAME, "description": "Applied before `emotions`."},
        "emotions": _one_or_more(_NAME, "Default: all; across corpora, those that they share."),
        "split": _one_or_more(reference[Split], "Default: speaker_folds."),
        "train": _one_or_more(_one_or_more(_NAME), "Conditions. An inner list is stacked. Default: clean."),
        "test": _one_or_more(_NAME, "Conditions. Default: clean."),
        "normalize": {"enum": ["none", "speaker", "corpus"], "description": "Uses unlabelled test audio."},
        "metric": {"enum": list(METRICS), "description": "What is ranked, tested and shown. Default: uar."},
        "keep_scores": _SWITCH | {"description": "Also store each prediction's score per emotion."},
        "highlight": _one_or_more(_NAME, "Training sets to stand out in SNR curves."),
        "features": _one_or_more(_one_or_more(reference[FeatureSet]), "An inner list is concatenated."),
        "classifiers": _one_or_more(reference[Classifier]),
    }
    top = {
        "seed": {"type": "integer", "minimum": 0, "default": 0},
        "data": {"type": "string", "description": "The data folder. Default: this file's folder."},
        "skip_bad_audio": _SWITCH | {"description": "Leave unusable recordings out, and list them."},
        "plugins": _one_or_more({"type": "string"}, "Plugin files, beside this file."),
        "conditions": {"type": "object", "additionalProperties": _one_or_more(reference[Augmenter])},
        "experiments": {
            "type": "object",
            "additionalProperties": _mapping(experiment) | {"required": ["corpora", "features", "classifiers"]},
        },
    }
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "serbench benchmark file", **_mapping(top), "$defs": definitions}


def _allow_lists(component: Schema, words: list[str]) -> None:
    """`{grid: [...]}` may stand in place of any option's value."""
    for option, schema in component.get("properties", {}).items():
        notes = {key: schema.pop(key) for key in ("title", "description", "default") if key in schema}
        lists = [_mapping({word: {"type": "array", "items": schema}}) | {"required": [word]} for word in words]
        component["properties"][option] = notes | {"anyOf": [schema, *lists]}


def _mapping(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _one_or_more(item: Schema, description: str = "") -> Schema:
    return {"anyOf": [{"type": "array", "items": item}, item]} | ({"description": description} if description else {})
