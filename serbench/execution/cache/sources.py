"""The code of a class: its source file, every source file that this imports in turn, and its libraries' versions.

Files count whole, less their comments and docstrings. Imports are followed in the class's own package and wherever
code is not installed; an installed library counts by its version. Nothing is imported here.
"""

import ast
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import machinery, metadata, util
from pathlib import Path
from typing import Any, NamedTuple

from serbench.components.plugins import Origin, built_in_packages
from serbench.components.reads import is_installed
from serbench.execution.cache.digests import digest

_ENGINE = Path(__file__).parents[2]
_JOB_SOURCES = (
    "audio/*.py",
    "components/*.py",
    "tasks/*.py",
    "features/*.py",
    "fitting/*.py",
    "execution/instances.py",
)
_READER_SOURCES = ("audio/*.py", "corpus/copies/*.py", "corpus/facts.py")


@dataclass(frozen=True)
class Code:
    """`outside` has the digests of the source files that are not serbench's own."""

    key: str
    outside: dict[Path, str]
    libraries: frozenset[str]


class _Import(NamedTuple):
    """`from <level dots><module> import <name>`; a plain import has no name."""

    module: str
    level: int = 0
    name: str = ""


class _Source(NamedTuple):
    digest: str
    imports: list[_Import]


class CodeIndex:
    """The code of classes, read once per command. `versions` gathers the libraries that they use."""

    def __init__(self, origins: Mapping[type, Origin]) -> None:
        self._origins = origins
        self.versions: dict[str, str] = {}
        self.code_of = cache(self._code_of)
        self._source = cache(_read_source)
        self._distributions = cache(_distributions)

    def _code_of(self, cls: type, is_component: bool = True) -> Code:
        """A class that is no component, such as a library's estimator, counts by its version if it is installed."""
        package = _top(cls.__module__) if is_component else ""
        pending = [_Import(base.__module__) for base in cls.__mro__]
        name = cls.__qualname__
        if "<locals>" in name or not hasattr(sys.modules.get(cls.__module__), name):
            # A class that a function made is told from its siblings by its name, and by the code that asked for it.
            module, name = self._origins.get(cls, Origin(cls.__module__, name))
            pending.append(_Import(module))
        files, libraries = self._follow(pending, package)
        versions = {name: version for top in sorted(libraries) for name, version in self._distributions(top)}
        self.versions.update(versions)
        digests = {file: self._source(file).digest for file in files}
        outside = {file: digests[file] for file, top in files.items() if top not in built_in_packages()}
        for file in outside:
            _remove_compiled(file)
        key = digest(self._engine, cls.__qualname__, name, sorted(digests.values()), versions)
        return Code(key, outside, frozenset(libraries))

    def _follow(self, imports: list[_Import], package: str) -> tuple[dict[Path, str], set[str]]:
        """The source files that these imports lead to, each with its top-level name; and the libraries."""
        files: dict[Path, str] = {}
        libraries = {"numpy"}
        pending = [(found, Path()) for found in imports]
        while pending:
            found, importer = pending.pop()
            if found.level:
                top, roots, parts = files[importer], importer.parents[found.level - 1 : found.level], found.module
            else:
                top, _, parts = found.module.partition(".")
                if top == "serbench" or top in sys.stdlib_module_names:
                    continue
                roots = [root for root in _locate(top) if top == package or not is_installed(root)]
                if not roots:
                    libraries.add(top)
            for root in roots:
                module = root.joinpath(*parts.split("."))
                for file in (_source_file(module), _source_file(module / found.name)):
                    if file and file not in files:
                        files[file] = top
                        pending += [(inner, file) for inner in self._source(file).imports]
        return files, libraries

    @cached_property
    def _engine(self) -> str:
        """The part of serbench itself that runs inside jobs."""
        return _engine_digest(_JOB_SOURCES)

    @cached_property
    def reader(self) -> str:
        """The code that decodes and checks audio."""
        versions = {name: version for top in ("av", "soundfile", "soxr") for name, version in self._distributions(top)}
        self.versions.update(versions)
        return digest(_engine_digest(_READER_SOURCES), versions)


def _distributions(top: str) -> list[tuple[str, str]]:
    """The names and versions of what installed a top-level package."""
    try:
        return [(top, metadata.version(top))]
    except metadata.PackageNotFoundError:
        return sorted({(found.name, found.version) for found in metadata.distributions() if _installs(found, top)})


def _installs(distribution: metadata.Distribution, top: str) -> bool:
    """`metadata.packages_distributions` parses every path of every library, which would double an unchanged rerun."""
    files = "\n" + (distribution.read_text("RECORD") or "")
    declared = (distribution.read_text("top_level.txt") or "").split()
    return top in declared or f"\n{top}/" in files or f"\n{top}.py," in files


def _engine_digest(patterns: tuple[str, ...]) -> str:
    return digest(*(file.read_bytes() for pattern in patterns for file in sorted(_ENGINE.glob(pattern))))


def _top(module: str) -> str:
    return module.partition(".")[0]


def _locate(top: str) -> list[Path]:
    """A top-level package's folders, or a top-level module's file."""
    if module := sys.modules.get(top):
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    elif spec := util.find_spec(top):
        places = spec.submodule_search_locations or [spec.origin]
    else:
        places = []
    return [Path(place) for place in places if place]


def _source_file(location: Path) -> Path | None:
    candidates = [location, location / "__init__.py", location.with_name(f"{location.name}.py")]
    candidates += [location.with_name(location.name + suffix) for suffix in machinery.EXTENSION_SUFFIXES]
    return next((file for file in candidates if file.is_file()), None)


def _read_source(file: Path) -> _Source:
    return _parsed(file.read_bytes())


@lru_cache(256)
def _parsed(content: bytes) -> _Source:
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError):  # compiled code counts by its bytes
        return _Source(digest(content), [])
    imports: list[_Import] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):  # `import a.b` makes the whole of `a` available
            imports += [_Import(module) for alias in node.names for module in (alias.name, _top(alias.name))]
        elif isinstance(node, ast.ImportFrom):
            imports += [_Import(node.module or "", node.level, alias.name) for alias in node.names]
    return _Source(digest(_spelt_out(tree)), imports)


def _spelt_out(node: Any) -> str:
    """As `ast.dump`, but without docstrings, or the empty fields that differ from one Python to the next."""
    if isinstance(node, list):
        return "".join(map(_spelt_out, node))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    if not isinstance(node, ast.AST):
        return f"{node!a},"
    fields = ((name, _spelt_out(value)) for name, value in ast.iter_fields(node) if value is not None)
    return f"{type(node).__name__}({''.join(f'{name}={text}' for name, text in fields if text)})"


def _remove_compiled(file: Path) -> None:
    """numba keeps a kernel when a helper or a global in it has changed, and bytecode outlives a quick edit."""
    folders = [file.parent / "__pycache__"]
    if elsewhere := os.environ.get("NUMBA_CACHE_DIR"):
        folders += Path(elsewhere).glob(f"{file.parent.name}_*")
    for folder in folders:
        for compiled in folder.glob(f"{file.stem}.*"):
            if compiled.suffix == ".nbi" or (compiled.suffix == ".pyc" and not is_installed(file)):
                with suppress(OSError):
                    compiled.unlink()
