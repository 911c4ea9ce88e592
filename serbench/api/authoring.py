"""Help with writing benchmark files and plugins."""

import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.api.arguments import (
    PathLike,
    Paths,
    Written,
    sound_registry,
)
from serbench.api.checking import checked
from serbench.authoring.catalogue import catalogue
from serbench.authoring.checking import check_all
from serbench.authoring.scaffold import scaffold
from serbench.authoring.schema import benchmark_schema
from serbench.errors import InputError, Problems
from serbench.execution.session import open_session


@checked
def init(path: PathLike = "benchmarks.yaml") -> Path:
    """Write a starter benchmark file, unless there is one."""
    file = Path(path, "benchmarks.yaml") if Path(path).is_dir() else Path(path)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(files("serbench.authoring").joinpath("starter.yaml").read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}. Give another name: serbench init NAME.yaml") from None
    return file


@checked
def list_components(plugins: Paths = (), *, data: PathLike | None = None) -> pd.DataFrame:
    """A row per component: its `kind`, `name`, `summary` and `options`. `attrs["notes"]` names any broken plugin.

    A corpus also has its `language` and `clips`, and is `present` if the data folder has a folder of its name.
    """
    registry = sound_registry(data, plugins)
    table = pd.DataFrame(catalogue(registry))
    table.attrs = {"notes": registry.plugins.installed_problems, "data": str(registry.data)}
    return table


@checked
def schema(plugins: Paths = ()) -> dict[str, Any]:
    """The benchmark file's JSON Schema, with the installed components and those of these plugin files."""
    return benchmark_schema(sound_registry(None, plugins))


@checked
def new_plugin(folder: PathLike, kind: str = "classifier") -> list[Path]:
    """Write an installable plugin project, with a working component of this kind and a test. Returns its files."""
    return scaffold(sound_registry(None, ()), Path(folder).expanduser(), kind)


@checked
def check_plugins(*components: Written, plugins: Paths = (), data: PathLike | None = None) -> pd.DataFrame:
    """Run the contract checks on these components, or on all: a row each, with `status` and `reason`."""
    registry = sound_registry(data, plugins)
    with (
        tempfile.TemporaryDirectory() as cache,
        open_session(registry, Problems(), Path(cache), None, None, skip_bad_audio=False) as session,
    ):
        return pd.DataFrame(check_all(session, components))


@checked
def assert_contract(*components: Written, plugins: Paths = (), data: PathLike | None = None) -> None:
    """`check_plugins` for a test. A component that could not be checked does not pass."""
    checks = check_plugins(*components, plugins=plugins, data=data)
    if len(unsound := checks[checks["status"] != "ok"]):
        raise AssertionError("; ".join(f"{row.name} {row.status}: {row.reason}" for row in unsound.itertuples()))
