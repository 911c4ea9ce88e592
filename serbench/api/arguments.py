"""What the API's functions accept."""

from collections.abc import Iterable
from pathlib import Path

from serbench.benchmark.load import standalone_registry
from serbench.components.registry import Registry
from serbench.errors import Problems

PathLike = str | Path


def as_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | Path) else paths)]


def as_names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def sound_registry(data: PathLike | None, plugins: Iterable[PathLike]) -> Registry:
    problems = Problems()
    registry = standalone_registry(as_path(data), map(Path, plugins), problems)
    problems.refuse_if_any()
    return registry
