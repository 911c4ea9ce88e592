"""From a benchmark file, or a component on the command line, to validated objects."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from serbench.benchmark.conditions import read_conditions
from serbench.benchmark.document import MOST_BYTES, Document
from serbench.benchmark.experiments import read_experiment
from serbench.benchmark.model import Benchmark
from serbench.benchmark.reader import Value
from serbench.components.base import Component
from serbench.errors import InputError, Problems
from serbench.options import unknown
from serbench.registry import Registry, Setting

KEYS = ("seed", "data", "skip_bad_audio", "plugins", "conditions", "experiments")
Seed = Annotated[int, Field(ge=0, lt=2**32)]
C = TypeVar("C", bound=Component)


def load_benchmark(file: Path, data: Path | None, only: Collection[str] | None, problems: Problems) -> Benchmark:
    """Read and validate. Faults go to `problems`, and what is sound is returned so that its data can be checked too.

    `only` names the experiments to keep: all if it is empty. If it is None, the file is read for its conditions alone.
    """
    try:
        with file.open("rb") as stream:
            source = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}. `serbench init` writes a benchmark file.") from None
    return parse_benchmark(source, file, data, only, problems)


def parse_benchmark(
    source: bytes | str,
    file: Path,
    data: Path | None,
    only: Collection[str] | None,
    problems: Problems,
    defaults: dict[str, dict[str, Any]] | None = None,
) -> Benchmark:
    document = Document(source, str(file), problems)
    root = Value(document, document.value)
    keys = root.mapping(KEYS)

    def setting(key: str, annotation: Any, default: Any) -> Any:
        return keys[key].typed(annotation, default) if key in keys else default

    def beside(text: str) -> Path:
        return absolute(file.parent / Path(text.replace("\\", "/")).expanduser())

    listed = keys["plugins"].items(may_be_empty=True) if "plugins" in keys else []
    plugin_files = {beside(name): item for item in listed if (name := item.typed(str, ""))}
    registry = Registry(
        Setting(data_folder(data, beside(setting("data", str, "."))), tuple(plugin_files), defaults or {})
    )
    for path, messages in registry.file_problems.items():
        for message in messages:
            plugin_files[path].fault(message)

    conditions = read_conditions(keys.get("conditions"), registry)
    written = keys["experiments"].mapping() if "experiments" in keys and only is not None else {}
    if (
        only is not None
        and not written
        and isinstance(root.data, dict | None)
        and not (root.data or {}).get("experiments")
    ):
        keys.get("experiments", root).fault("there are no experiments. `serbench init` writes an example.")
    experiments = [read_experiment(value, registry, conditions) for value in written.values()]
    for name in only or ():
        if name not in written:
            problems.add(f"--only: {unknown('experiment', name, written)}")
    return Benchmark(
        file=absolute(file),
        registry=registry,
        seed=setting("seed", Seed, 0),
        skip_bad_audio=setting("skip_bad_audio", bool, False),
        conditions=conditions,
        experiments=tuple(experiment for experiment in experiments if not only or experiment.name in only),
    )


def standalone_registry(
    data: Path | None, plugin_files: Iterable[Path], problems: Problems, defaults: dict[str, Any] | None = None
) -> Registry:
    """The registry for a command that has no benchmark file."""
    registry = Registry(Setting(data_folder(data, Path("data")), tuple(map(absolute, plugin_files)), defaults or {}))
    for message in registry.problems():
        problems.add(message)
    return registry


def inline_value(written: str | dict[str, Any]) -> Any:
    """A component argument: a name, inline YAML or a dictionary."""
    if not isinstance(written, str):
        return written
    problems = Problems()
    document = Document(written, f"'{written}'", problems)
    problems.refuse_if_any()
    return document.value


def data_folder(given: Path | None, default: Path) -> Path:
    return absolute(given or Path(os.environ.get("SERBENCH_DATA") or default))


def absolute(path: Path) -> Path:
    """Without `..`, but with links left as they are written, so that messages show paths that the user knows."""
    path = path.expanduser().absolute()
    return path.resolve() if ".." in path.parts else path
