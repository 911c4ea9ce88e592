"""A whole benchmark, validated and with its grids expanded. To add a key, add a field to `BenchmarkKeys`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from serbench.benchmark.chains import Condition
from serbench.benchmark.conditions import read_conditions
from serbench.benchmark.experiment import Experiment, ExperimentKeys
from serbench.benchmark.keys import (
    Reading,
    References,
    Schema,
    Section,
    Syntax,
    key,
    one_or_more,
    record_of,
    schema_of,
    written_from,
)
from serbench.benchmark.lists import ComponentOf
from serbench.benchmark.reader import Value
from serbench.components.augmenter import Augmenter
from serbench.components.registry import Registry

MOST_SEEDS = 100
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class DataFolder(Syntax):
    """It is read before any other key, to make the registry, and so are the plugin files."""

    def read(self, value: Value, reading: Reading) -> Path:
        return reading.registry.data

    def schema(self, references: References) -> Schema:
        return {"type": "string"}

    def record(self, value: Path, registry: Registry) -> str:
        return str(value)


class PluginFiles(Syntax):
    def read(self, value: Value, reading: Reading) -> tuple[Path, ...]:
        return reading.registry.environment.plugin_files

    def schema(self, references: References) -> Schema:
        return one_or_more({"type": "string"})

    def record(self, value: Sequence[Path], registry: Registry) -> list[str]:
        return [str(path) for path in value]


class Conditions(Syntax):
    """By name as written; a grid makes several. The record has each of those by its own label."""

    augmenter = ComponentOf(Augmenter)

    def read(self, value: Value, reading: Reading) -> dict[str, list[Condition]]:
        return read_conditions(value, reading.registry)

    def schema(self, references: References) -> Schema:
        return {"type": "object", "additionalProperties": one_or_more(references[Augmenter])}

    def record(self, value: dict[str, list[Condition]], registry: Registry) -> dict[str, Any]:
        return {
            condition.label: {
                "chain": [self.augmenter.record(augmenter, registry) for augmenter in condition.augmenters],
                "snr_db": condition.snr_db,
            }
            for expanded in value.values()
            for condition in expanded
        }

    def written(self, recorded: dict[str, Any]) -> dict[str, Any]:
        chains = {name: condition["chain"] for name, condition in recorded.items()}
        return {name: [self.augmenter.written(step) for step in chain] for name, chain in chains.items() if chain}


class Experiments(Syntax):
    def read(self, value: Value, reading: Reading) -> tuple[Experiment, ...]:
        conditions = reading.earlier["conditions"]
        written = value.mapping().values()
        return tuple(Experiment.read(experiment, Reading(reading.registry, conditions)) for experiment in written)

    def schema(self, references: References) -> Schema:
        return {"type": "object", "additionalProperties": schema_of(ExperimentKeys, references)}

    def record(self, value: Sequence[Experiment], registry: Registry) -> dict[str, Any]:
        return {experiment.name: record_of(ExperimentKeys, experiment, registry) for experiment in value}

    def written(self, recorded: dict[str, Any]) -> dict[str, Any]:
        return {name: written_from(ExperimentKeys, experiment) for name, experiment in recorded.items()}


class Seeds(Syntax):
    """Without any, it has the one `seed`."""

    def read(self, value: Value, reading: Reading) -> tuple[int, ...]:
        seed: int = reading.earlier["seed"]
        if value.data is None:
            return (seed,)
        if not isinstance(value.data, list):
            value.fault("seeds should list them, as in [0, 1, 2]")
            return (seed,)
        seeds = [item.typed(Seed, 0) for item in value.items()]
        if seed and seeds != [seed]:
            value.fault("both `seed` and `seeds` are given. Keep one.")
        elif len(set(seeds)) < len(seeds) or len(seeds) > MOST_SEEDS:
            value.fault(f"seeds should all differ, and be at most {MOST_SEEDS}")
        return tuple(dict.fromkeys(seeds))[:MOST_SEEDS] or (seed,)

    def schema(self, references: References) -> Schema:
        return {"type": "array", "items": {"type": "integer", "minimum": 0}, "uniqueItems": True}


class BenchmarkKeys(Section):
    seed: Seed = key("For folds, noise and initial weights.", 0)
    seeds: Annotated[tuple[int, ...], Seeds()] = key("In place of `seed`: repeat everything with each.", None)
    data: Annotated[Path, DataFolder()] = key("The data folder, from this file's folder.", ".")
    skip_bad_audio: bool = key("Leave unusable recordings out, and list them.", False)
    plugins: Annotated[tuple[Path, ...], PluginFiles()] = key("Plugin files, beside this file.", None)
    conditions: Annotated[dict[str, list[Condition]], Conditions()] = key("Named chains of augmenters.", None)
    experiments: Annotated[tuple[Experiment, ...], Experiments()] = key(
        "Each runs every combination of its lists.", None
    )


class Benchmark(BenchmarkKeys):
    file: Path
    registry: Registry

    def with_only(self, experiments: Sequence[Experiment]) -> "Benchmark":
        """These experiments, and the conditions that they use."""
        used = {condition.label: [condition] for experiment in experiments for condition in experiment.conditions}
        return self.model_copy(update={"experiments": tuple(experiments), "conditions": used})

    def as_record(self) -> dict[str, Any]:
        keys = record_of(BenchmarkKeys, self, self.registry)
        return {"file": str(self.file), "defaults": self.registry.defaults_in_use, **keys}
