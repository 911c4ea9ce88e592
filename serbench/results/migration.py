"""Run folders of earlier formats, brought up to date as they are read. Nothing is written back."""

import re
from typing import Any

import pandas as pd

from serbench.results.columns import SCORE_COLUMNS
from serbench.tasks.categories import Categories

# Format 1 did not record the defaults of nested components. These are the ones that have changed since.
_DEFAULTS_OF_FORMAT_1 = {
    "classifier lr": {"class_weight": "none", "max_iter": 100},
    "classifier svm": {"class_weight": "none"},
}
_METRIC_OF_FORMAT_1 = Categories().default_metric.name


def migrated_record(record: dict[str, Any]) -> dict[str, Any]:
    if record["format_version"] == 1:
        record |= {"ingredients": None, "untrained": [], "unanswered": [], "targets": {}}  # not known
        record |= {"costs": [], "descriptions": {}, "pretrained": []}
        record["benchmark"]["defaults"] = _DEFAULTS_OF_FORMAT_1
        record["benchmark"]["seeds"] = [record["benchmark"]["seed"]]
        for experiment in record["benchmark"]["experiments"].values():
            experiment |= {"target": "emotion", "metric": _METRIC_OF_FORMAT_1, "systems": []}
            experiment |= {"also_train_on": [], "train_share": [1]}
            record["pretrained"] += _with_encoders(experiment)
            for features in (features for group in experiment["features"] for features in group):
                _pin_revision(features)
    return record


def _with_encoders(experiment: dict[str, Any]) -> list[str]:
    groups = [group for group in experiment["features"] if any("pretrained" in part["written"] for part in group)]
    features = ["+".join(part["label"] for part in group) for group in groups]
    return [f"{name} + {classifier['label']}" for name in features for classifier in experiment["classifiers"]]


def _pin_revision(component: dict[str, Any]) -> None:
    """Format 1 showed an encoder's commit among its options, and left it out of what makes the encoder again."""
    revision = component["options"].get("revision")
    if "pretrained" in component["written"] and re.fullmatch("[0-9a-f]{40}", str(revision)):
        component["written"]["pretrained"]["revision"] = revision


def migrated_scores(scores: pd.DataFrame, version: int) -> pd.DataFrame:
    if version > 1:
        return scores
    ranked = {f"score{end}": scores[_METRIC_OF_FORMAT_1 + end] for end in ("", "_low", "_high")}
    scores = _with_system_and_target(scores).assign(metric=_METRIC_OF_FORMAT_1, **ranked)
    return scores.assign(contaminated=False, unaudited=False).reindex(columns=list(SCORE_COLUMNS))


def migrated_predictions(predictions: pd.DataFrame, record: dict[str, Any]) -> pd.DataFrame:
    if record["format_version"] > 1:
        return predictions
    return _with_system_and_target(predictions).assign(truth=predictions["emotion"], seed=record["benchmark"]["seed"])


def stored_name(column: str, present: list[str]) -> str:
    """Format 1 had no column `truth`, since the truth was always the emotion."""
    return "emotion" if column == "truth" and column not in present else column


def _with_system_and_target(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(system=table["features"] + " + " + table["classifier"], target="emotion", train_share=1.0)
