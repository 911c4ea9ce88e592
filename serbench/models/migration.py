"""Model files of earlier formats, brought up to date as they are read. Nothing is written back."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from serbench.tasks.categories import Categories

_SCHEMA = "schema.json"  # in which skops names each object's class
_MOVED_SINCE_FORMAT_1 = {
    ("serbench.components.classifier", "EstimatorModel"): "serbench.components.estimators",
    ("serbench_plugins.classifiers.scaling", "Scaler"): "serbench.components.scaling",
}


def migrated_about(about: dict[str, Any]) -> dict[str, Any]:
    if about["format_version"] > 1:
        return about
    metric = Categories().default_metric.name
    unrecorded: dict[str, Any] = {"ingredients": None, "answers": {}, "defaults": {}}
    scored = {"target": "emotion", "metric": metric, "score_in_run": about.get(f"{metric}_in_run")}
    system = f"{about['feature_names']} + {about['classifier']}"
    fed = {"system": system, "whole_system": None, "audio": False, "window": 5, "windows_beyond": 60}
    return about | unrecorded | scored | fed


def migrated_archive(path: Path, version: int) -> bytes:
    """With its classes named as they are today."""
    if version > 1:
        return path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content, object_hook=_moved)) if name == _SCHEMA else content)
    return buffer.getvalue()


def _moved(node: dict[str, Any]) -> dict[str, Any]:
    module = _MOVED_SINCE_FORMAT_1.get((str(node.get("__module__")), str(node.get("__class__"))))
    return node | {"__module__": module} if module else node
