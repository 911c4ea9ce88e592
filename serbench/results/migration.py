"""Run folders of earlier formats, brought up to date as they are read. Nothing is written back."""

import re
from typing import Any

import pandas as pd

# Format 1 did not record the defaults of nested components. These are the ones that have changed since.
_DEFAULTS_OF_FORMAT_1 = {
    "classifier lr": {"class_weight": "none", "max_iter": 100},
    "classifier svm": {"class_weight": "none"},
}


def migrated_record(record: dict[str, Any]) -> dict[str, Any]:
    if record["format_version"] == 1:
        record |= {"ingredients": None, "untrained": []}  # not known
        record["benchmark"]["defaults"] = _DEFAULTS_OF_FORMAT_1
        for experiment in record["benchmark"]["experiments"].values():
            experiment["metric"] = "uar"
            for features in (features for group in experiment["features"] for features in group):
                _pin_revision(features)
    return record


def _pin_revision(component: dict[str, Any]) -> None:
    """Format 1 showed an encoder's commit among its options, and left it out of what makes the encoder again."""
    revision = component["options"].get("revision")
    if "pretrained" in component["written"] and re.fullmatch("[0-9a-f]{40}", str(revision)):
        component["written"]["pretrained"]["revision"] = revision


def migrated_scores(scores: pd.DataFrame, version: int) -> pd.DataFrame:
    if version == 1:
        return scores.assign(
            metric="uar", score=scores["uar"], score_low=scores["uar_low"], score_high=scores["uar_high"]
        )
    return scores
