"""The syntax of the keys that name a target, a metric, labels, training sets and files."""

from typing import Annotated, Any

from pydantic import Field

from serbench.benchmark.keys import NAME, Reading, References, Schema, Syntax, closed_mapping, one_or_more
from serbench.benchmark.lists import Item, joined
from serbench.benchmark.reader import Value
from serbench.components.options import shown
from serbench.components.registry import Registry
from serbench.emotions import canonical_emotion
from serbench.errors import unknown
from serbench.tables.values import header_key
from serbench.tasks.kinds import METRICS, task_of
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task

RATINGS_EXAMPLE = "{ratings: [arousal, valence]}"


class Target(Syntax):
    def read(self, value: Value, reading: Reading) -> Task:
        if isinstance(value.data, dict):
            return self._ratings(value)
        if isinstance(value.data, str) and value.data.casefold() != "ratings":
            is_known = value.data.casefold() in ("emotion", "speaker", "votes")
            return task_of(value.data.casefold() if is_known else value.data)
        value.fault(f"target should be one column of categories, votes or {RATINGS_EXAMPLE}, not {shown(value.data)}")
        return task_of("emotion")

    def _ratings(self, value: Value) -> Task:
        keys = value.mapping(["ratings"])
        if not value.data:
            value.fault(f"target is empty. Write it as {RATINGS_EXAMPLE}.")
        names = [item.typed(str, "") for item in keys["ratings"].items()] if keys else []
        if len(set(map(header_key, names))) < len(names):
            value.fault("a rating is listed twice in target. Remove one.")
        return task_of({"ratings": names}) if names and all(names) else task_of("emotion")

    def schema(self, references: References) -> Schema:
        return {"anyOf": [{"type": "string"}, closed_mapping({"ratings": one_or_more(NAME)})]}

    def record(self, value: Task, registry: Registry) -> Any:
        return value.written


class MetricName(Syntax):
    def read(self, value: Value, reading: Reading) -> Metric:
        task: Task = reading.earlier["target"]
        if value.data is None or not (name := value.typed(str, "").casefold()):
            return task.default_metric
        if name in METRICS and name not in task.metrics:
            value.fault(f"{name} is no metric of {task.kind}. Choose from: {', '.join(task.metrics)}; or set `target`.")
        elif name not in task.metrics:
            value.fault(unknown("metric", name, task.metrics))
        return task.metrics.get(name, task.default_metric)

    def schema(self, references: References) -> Schema:
        return {"enum": list(METRICS)}

    def record(self, value: Metric, registry: Registry) -> str:
        return value.name


class Emotion(Item):
    def read(self, value: Value, reading: Reading) -> list[str]:
        emotion = canonical_emotion(value.typed(str, ""))
        return [emotion] if emotion else []

    def name(self, entry: str) -> str:
        return entry

    def schema(self, references: References) -> Schema:
        return NAME


class Share(Item):
    def read(self, value: Value, reading: Reading) -> list[float]:
        return [value.typed(Annotated[float, Field(gt=0, le=1)], 1.0)]

    def name(self, entry: float) -> str:
        return f"{entry:g}"

    def schema(self, references: References) -> Schema:
        return {"type": "number", "exclusiveMinimum": 0, "maximum": 1}


class Relabelling(Syntax):
    def read(self, value: Value, reading: Reading) -> dict[str, str]:
        relabel: dict[str, str] = {}
        for old, written in value.mapping().items():
            new = canonical_emotion(written.typed(str, "")) or old
            if relabel.get(canonical_emotion(old), new) != new:
                written.fault(f"relabel: '{old}' is another spelling of a key above it. Keep one.")
            relabel.setdefault(canonical_emotion(old), new)
        return relabel

    def schema(self, references: References) -> Schema:
        return {"type": "object", "additionalProperties": NAME}


class TrainingSetNames(Syntax):
    def read(self, value: Value, reading: Reading) -> tuple[str, ...]:
        valid = [joined(stack) for stack in reading.earlier["train"]]
        names = []
        for item in value.items(may_be_empty=True):
            if (name := item.typed(str, "")) in valid:
                names.append(name)
            elif name and valid:
                item.fault(unknown("training set", name, valid))
        return tuple(names)

    def schema(self, references: References) -> Schema:
        return one_or_more(NAME)
