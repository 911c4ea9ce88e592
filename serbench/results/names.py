"""The names that people see: with only the options that tell components apart, and with no local folders."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from serbench.components.options import as_text, label
from serbench.results.columns import TEXT_COLUMNS

_LABEL = re.compile(r"(?P<name>\w+)(?:\((?P<options>\w+=.*)\))?")
_PATH = re.compile(r"(?<![\w:/.\\<])(?:[A-Za-z]:)?(?:[/\\][^\s/\\,;()\[\]{}<>'\"+]+){2,}")
_NOUNS = {"features": "feature set", "classifier": "classifier", "system": "system"}

Defaults = Mapping[str, Mapping[str, Any]]
"""Options by kind and name (`classifier lr`), as a run records them."""


def short_labels(scores: pd.DataFrame, defaults: Defaults) -> dict[str, dict[str, str]]:
    """For the columns `features`, `classifier` and `system`: what each name becomes. No two become the same."""
    short = {}
    for column, noun in _NOUNS.items():
        parts = {name: _split(name, "+") if column == "features" else [name] for name in scores[column].unique()}
        shown = _shortened({part for each in parts.values() for part in each}, noun, defaults)
        short[column] = {name: "+".join(shown.get(part, part) for part in each) for name, each in parts.items()}
    for system, features, classifier in set(
        zip(scores["system"], scores["features"], scores["classifier"], strict=True)
    ):
        if system == f"{features} + {classifier}":
            short["system"][system] = f"{short['features'][features]} + {short['classifier'][classifier]}"
    return short


def _shortened(labels: set[str], noun: str, defaults: Defaults) -> dict[str, str]:
    """Those that are no `name` of the user's own."""
    families: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for whole in labels:
        if (parsed := _LABEL.fullmatch(whole)) and f"{noun} {parsed['name']}" in defaults:
            settings = (setting.partition("=") for setting in _split(parsed["options"] or "", ", ") if setting)
            families[parsed["name"]][whole] = {option: value for option, _, value in settings}
    shown: dict[str, str] = {}
    for name, family in families.items():
        usual = {option: as_text(value) for option, value in defaults[f"{noun} {name}"].items()}
        in_full = {whole: usual | settings for whole, settings in family.items()}
        given = {option for settings in family.values() for option in settings}
        differing = {option for option in given if len({each.get(option) for each in in_full.values()}) > 1}
        short = {
            whole: label(name, {option: settings[option] for option in differing & settings.keys()})
            for whole, settings in in_full.items()
        }
        if len(set(short.values())) == len(family):
            shown |= short
    return shown


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is outside brackets."""
    parts: list[str] = []
    for piece in text.split(separator):
        if parts and sum(map(parts[-1].count, "([{")) > sum(map(parts[-1].count, ")]}")):
            parts[-1] += separator + piece
        else:
            parts.append(piece)
    return parts


class Folderless:
    """Cuts each absolute path in some texts down to its name, or to the least that tells it from the others."""

    def __init__(self, texts: Iterable[str]) -> None:
        paths = {path: re.split(r"[/\\]", path) for text in texts for path in _PATH.findall(text)}
        self._endings: dict[str, str] = {}
        for length in range(1, max(map(len, paths.values()), default=0) + 1):
            by_ending = defaultdict(list)
            for path in paths.keys() - self._endings.keys():
                by_ending["/".join(paths[path][-length:])].append(path)
            self._endings |= {alike[0]: ending for ending, alike in by_ending.items() if len(alike) == 1}

    def __call__(self, value: Any) -> Any:
        """Text, or plain data with text at any depth."""
        if isinstance(value, str):
            return _PATH.sub(lambda path: self._endings.get(path[0], path[0]), value) if self._endings else value
        if isinstance(value, dict):
            return {self(key): self(item) for key, item in value.items()}
        return list(map(self, value)) if isinstance(value, list) else value


def without_folders(texts: Iterable[Any]) -> list[Any]:
    texts = list(texts)
    cut: list[Any] = Folderless(_texts_in(texts))(texts)
    return cut


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts_in(item)


def with_names_for_people(record: dict[str, Any], scores: pd.DataFrame) -> tuple[dict[str, Any], pd.DataFrame]:
    """Copies of a run's record and scores."""
    short = short_labels(scores, record["benchmark"]["defaults"])
    scores = scores.assign(**{column: scores[column].map(names) for column, names in short.items()})
    system = short["system"]
    record = record | {"pretrained": [system.get(name, name) for name in record["pretrained"]], "ingredients": None}
    for section in ("costs", "unanswered"):
        record[section] = [row | {"system": system.get(row["system"], row["system"])} for row in record[section]]
    distinct = {column: scores[column].unique().tolist() for column in TEXT_COLUMNS}
    record, cut = without_folders([record, distinct])
    changed = [column for column in distinct if cut[column] != distinct[column]]
    renamed = {column: scores[column].map(dict(zip(distinct[column], cut[column], strict=True))) for column in changed}
    return record, scores.assign(**renamed)
