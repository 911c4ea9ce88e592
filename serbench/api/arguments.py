"""What the API's functions accept."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from serbench.benchmark.load import standalone_registry
from serbench.components.registry import Registry
from serbench.errors import Problems

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Names = str | Iterable[str]
Written = str | Mapping[str, Any]
"""A component: its name, inline YAML, or a dictionary."""


def as_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def as_paths(paths: Paths) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def as_names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def as_benchmark(benchmark: PathLike | Mapping[str, Any]) -> Path | Mapping[str, Any]:
    return benchmark if isinstance(benchmark, Mapping) else Path(benchmark).expanduser()


def sound_registry(data: PathLike | None, plugins: Paths) -> Registry:
    problems = Problems()
    registry = standalone_registry(as_path(data), as_paths(plugins), problems)
    problems.refuse_if_any()
    return registry
