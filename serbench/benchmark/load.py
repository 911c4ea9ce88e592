"""From a benchmark file, or a component on the command line, to validated objects."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from serbench.benchmark.definition import Benchmark, BenchmarkKeys
from serbench.benchmark.document import Document
from serbench.benchmark.keys import Reading, read_keys, values_of
from serbench.benchmark.python_document import PythonDocument
from serbench.benchmark.reader import Value
from serbench.benchmark.yaml_document import MOST_BYTES, YamlDocument
from serbench.components.configured import Environment
from serbench.components.registry import Registry
from serbench.errors import InputError, Problems, unknown

DICTIONARY = "benchmark"  # its name in messages and in runs/


def load_benchmark(
    source: Path | Mapping[str, Any], data: Path | None, only: Collection[str] | None, problems: Problems
) -> Benchmark:
    """Read and validate. Faults go to `problems`, and what is sound is returned so that its data can be checked too.

    `only` names the experiments to keep: all if it is empty. If it is None, the file is read for its conditions alone.
    A dictionary is read as a file in the working directory would be.
    """
    if isinstance(source, Mapping):
        return read_benchmark(PythonDocument(source, DICTIONARY, problems), Path(DICTIONARY), data, only)
    try:
        with source.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}. `serbench init` writes a benchmark file.") from None
    return read_benchmark(YamlDocument(content, str(source), problems), source, data, only)


def read_benchmark(
    document: Document,
    file: Path,
    data: Path | None,
    only: Collection[str] | None,
    defaults: dict[str, dict[str, Any]] | None = None,
) -> Benchmark:
    root = Value(document, document.value)
    values = values_of(BenchmarkKeys, root)
    registry = _registry(values, file, data, defaults or {})
    if only is None:
        del values["experiments"]
    elif isinstance(root.data, dict | None) and not values["experiments"].data:
        values["experiments"].fault("there are no experiments. `serbench init` writes an example.")
    keys = read_keys(BenchmarkKeys, values, Reading(registry, {}))
    benchmark = Benchmark.model_construct(file=absolute(file), registry=registry, **keys)
    if not only:
        return benchmark
    names = [experiment.name for experiment in benchmark.experiments]
    for name in only:
        if name not in names:
            document.problems.add(f"--only: {unknown('experiment', name, names)}")
    return benchmark.with_only([experiment for experiment in benchmark.experiments if experiment.name in only])


def _registry(values: dict[str, Value], file: Path, data: Path | None, defaults: dict[str, Any]) -> Registry:
    def beside(text: str) -> Path:
        return absolute(file.parent / Path(text.replace("\\", "/")).expanduser())

    listed = values["plugins"].items(may_be_empty=True)
    plugin_files = {beside(name): item for item in listed if (name := item.typed(str, ""))}
    folder = data_folder(data, beside(values["data"].typed(str, ".")))
    registry = Registry(Environment(folder, tuple(plugin_files), defaults))
    for path, messages in registry.plugins.file_problems.items():
        for message in messages:
            plugin_files[path].fault(message)
    return registry


def standalone_registry(
    data: Path | None, plugin_files: Iterable[Path], problems: Problems, defaults: dict[str, Any] | None = None
) -> Registry:
    """The registry for a command that has no benchmark file."""
    registry = Registry(
        Environment(data_folder(data, Path("data")), tuple(map(absolute, plugin_files)), defaults or {})
    )
    for message in registry.problems():
        problems.add(message)
    return registry


def inline_value(written: Any) -> Any:
    """A component argument: a name, inline YAML, a dictionary or an instance."""
    problems = Problems()
    if isinstance(written, str):
        document: Document = YamlDocument(written, f"'{written}'", problems)
    else:
        document = PythonDocument(written, "the component", problems)
    problems.refuse_if_any()
    return document.value


def data_folder(given: Path | None, default: Path) -> Path:
    return absolute(given or Path(os.environ.get("SERBENCH_DATA") or default))


def absolute(path: Path) -> Path:
    """Without `..`, but with links left as they are written, so that messages show paths that the user knows."""
    path = path.expanduser().absolute()
    return path.resolve() if ".." in path.parts else path
