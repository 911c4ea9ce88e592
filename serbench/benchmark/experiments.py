"""One entry of the `experiments` section."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import Any, Literal, TypeVar

from serbench.benchmark.conditions import conditions_named
from serbench.benchmark.model import CLEAN, Condition, Experiment, joined
from serbench.benchmark.reader import Value
from serbench.components.base import Component
from serbench.components.classifier import Classifier
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.emotions import canonical_emotion
from serbench.errors import InputError
from serbench.grids import MOST_ENTRIES
from serbench.options import shown, unknown
from serbench.registry import Choice, Registry
from serbench.results.metrics import METRICS

REQUIRED = ("corpora", "features", "classifiers")
DEFAULTS = {
    "relabel": None,
    "emotions": None,
    "split": "speaker_folds",
    "train": [CLEAN.label],
    "test": [CLEAN.label],
    "normalize": "none",
    "metric": "uar",
    "keep_scores": False,
    "highlight": None,
}

C = TypeVar("C", bound=Component)
T = TypeVar("T")
Named = TypeVar("Named", Condition, Choice[FeatureSet])


def read_experiment(written: Value, registry: Registry, conditions: dict[str, list[Condition]]) -> Experiment:
    """The experiment, less whatever is at fault."""
    keys = written.mapping([*REQUIRED, *DEFAULTS])
    missing = [key for key in REQUIRED if key not in keys]
    if missing and isinstance(written.data, dict | None) and len(keys) == len(written.data or {}):
        written.fault(f"the experiment '{written.key}' needs {', '.join(missing)}")
    for key, default in DEFAULTS.items():
        keys.setdefault(key, Value(written.document, default, (*written.place, key)))
    where: dict[Any, str] = {key: value.where for key, value in keys.items()}

    def components(kind: type[C]) -> Callable[[Value], list[Choice[C]]]:
        def read(item: Value) -> list[Choice[C]]:
            choices = [choice for value, _ in item.expanded() if (choice := value.choice(registry, kind))]
            where.update(dict.fromkeys(choices, item.where))
            return choices

        return read

    def listed(key: str, read: Callable[[Value], Iterable[T]], name: Callable[[T], str]) -> tuple[T, ...]:
        return _distinct(keys[key], read, name) if key in keys else ()

    def condition(item: Value) -> list[Condition]:
        return _named_conditions(item, conditions)

    train = listed("train", lambda item: _combined(item, condition), joined)
    return Experiment(
        name=written.key,
        corpora=listed("corpora", components(Corpus), _label),
        relabel=_relabelling(keys["relabel"]),
        emotions=None if keys["emotions"].data is None else listed("emotions", _emotions, str),
        splits=listed("split", components(Split), _label),
        train=train,
        test=listed("test", condition, _label),
        normalize=keys["normalize"].typed(Literal["none", "speaker", "corpus"], "none"),
        metric=keys["metric"].typed(Literal[tuple(METRICS)], "uar"),
        keep_scores=keys["keep_scores"].typed(bool, False),
        features=listed("features", lambda item: _combined(item, components(FeatureSet)), joined),
        classifiers=listed("classifiers", components(Classifier), _label),
        highlight=tuple(_highlight(keys["highlight"], list(map(joined, train)))),
        where=where,
    )


def _label(entry: Condition | Choice[Any]) -> str:
    return entry.label


def _distinct(written: Value, read: Callable[[Value], Iterable[T]], name: Callable[[T], str]) -> tuple[T, ...]:
    """The entries of a list. Results tell entries apart by name, so no name may come twice."""
    entries: dict[str, T] = {}
    for item in written.items():
        for entry in read(item):
            if name(entry) in entries:
                remedy = "Remove one, or give each a `name`." if item.key == "corpora" else "Remove one."
                item.fault(f"'{name(entry)}' is listed twice in {item.key}. {remedy}")
            entries.setdefault(name(entry), entry)
    return tuple(entries.values())


def _combined(item: Value, read: Callable[[Value], list[Named]]) -> Iterator[tuple[Named, ...]]:
    """An item, or an inner list of items that go together: once for each combination of their grids."""
    parts = [read(part) for part in item.items()]
    combinations = list(islice(product(*parts), MOST_ENTRIES + 1)) if parts else []
    item.document.count_entries(len(combinations) * (len(parts) > 1))
    if len(combinations) > MOST_ENTRIES:
        item.fault(f"the grids here make over {MOST_ENTRIES:,} entries, which is the limit")
    elif any(len({part.label for part in combination}) < len(combination) for combination in combinations):
        item.fault(f"this inner list of {item.key} holds the same entry twice. Remove one.")
    else:
        yield from combinations


def _named_conditions(item: Value, conditions: dict[str, list[Condition]]) -> list[Condition]:
    if not isinstance(item.data, str | int | float):
        advice = (
            "Only `train` stacks an inner list." if isinstance(item.data, list) else "Define it under `conditions`."
        )
        item.fault(f"{item.key} takes names of conditions, not {shown(item.data)}. {advice}")
        return []
    try:
        return conditions_named(str(item.data), conditions)
    except InputError as error:
        item.fault(str(error))
        return []


def _highlight(written: Value, train: list[str]) -> Iterator[str]:
    for item in written.items(may_be_empty=True):
        if (name := item.typed(str, "")) in train:
            yield name
        elif name and train:
            item.fault(unknown("training set", name, train))


def _relabelling(written: Value) -> dict[str, str]:
    relabel: dict[str, str] = {}
    for old, value in written.mapping().items():
        new = _emotion(value) or old
        if relabel.setdefault(canonical_emotion(old), new) != new:
            value.fault(f"relabel: '{old}' is another spelling of a key above it. Keep one.")
    return relabel


def _emotion(item: Value) -> str:
    return canonical_emotion(item.typed(str, ""))


def _emotions(item: Value) -> list[str]:
    return [emotion] if (emotion := _emotion(item)) else []
