"""A fingerprint of the code that a component can reach, read from source without importing anything.

From the class, names are followed through its module and on through imports. Source is followed in the component's own
package and wherever it is not installed; an installed library counts by its version. Comments, docstrings and
definitions that nothing reaches do not count, so editing one component leaves its neighbour's results in the cache.
Where in doubt, code counts, and so does data that the class's module loads when it is imported.
"""

import ast
import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import metadata, util
from pathlib import Path

import numpy as np

from serbench.registry import REGISTERED_BY

_ENGINE = Path(__file__).parents[1]
_ENGINE_SOURCES = ("audio.py", "components/*.py", "work/*.py", "cache/packs.py", "cache/outcomes.py")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DYNAMIC = {"globals", "eval", "exec", "modules"}
_NEVER_RUN = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")
EVERYTHING = "*"


@dataclass(frozen=True)
class _Import:
    module: str
    level: int
    name: str


@dataclass(eq=False)
class _Statement:
    """A top-level statement: the names that it defines, and those that it reads."""

    text: str
    binds: set[str]
    reads: set[str]
    imports: list[_Import]
    has_effects: bool


@dataclass
class _Reach:
    package: str
    visited: set[tuple[Path, str]] = field(default_factory=set)
    statements: dict[Path, set[int]] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)


class CodeIndex:
    """Fingerprints of classes. `versions` gathers the libraries that they use."""

    def __init__(self) -> None:
        self.versions: dict[str, str] = {}
        self.fingerprint = cache(self._fingerprint)
        self._statements = cache(_read_statements)

    def _fingerprint(self, cls: type, is_component: bool = True) -> str:
        """A class that is no component, such as a library's estimator, counts by its version if it is installed."""
        reach = _Reach(cls.__module__.partition(".")[0] if is_component else "", libraries={"numpy"})
        values: list[str] = []
        for base in cls.__mro__:
            file = getattr(sys.modules.get(base.__module__), "__file__", None)
            if file and self._follows(base.__module__.partition(".")[0], Path(file), reach):
                self._visit(Path(file), base.__qualname__ if _is_plain(base) else EVERYTHING, reach)
                values += self._values(base, Path(file), reach)
            elif not is_component and (top := base.__module__.partition(".")[0]) not in sys.stdlib_module_names:
                reach.libraries.add(top)
        # A class that a function made is told from its siblings by its name, and by the code that asked for it.
        if not _is_plain(cls) and cls in REGISTERED_BY:
            module, name = REGISTERED_BY[cls]
            values.append(name)
            if file := getattr(module, "__file__", None):
                self._visit(Path(file), EVERYTHING, reach)
        sources = sorted(
            "\n".join(self._statements(file)[index].text for index in sorted(indexes))
            for file, indexes in reach.statements.items()
        )
        versions = {name: version for top in sorted(reach.libraries) for name, version in self._distributions(top)}
        self.versions.update(versions)
        parts = [
            self._engine,
            cls.__qualname__,
            *sources,
            *values,
            *(f"{name} {version}" for name, version in versions.items()),
        ]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()

    def _values(self, cls: type, file: Path, reach: _Reach) -> Iterator[str]:
        """Data that the module loaded when it was imported, such as weights, and that the class's code reads."""
        namespace = vars(sys.modules[cls.__module__])
        for statement in self._statements(file):
            for name in sorted(statement.binds) if statement.has_effects else ():
                if (file, name) in reach.visited:
                    yield _as_data(namespace.get(name))

    def _visit(self, file: Path, name: str, reach: _Reach) -> None:
        pending = [(file, name)]
        while pending:
            file, name = pending.pop()
            if (file, name) in reach.visited:
                continue
            reach.visited.add((file, name))
            reached = reach.statements.setdefault(file, set())
            for index, statement in enumerate(self._statements(file)):
                if index not in reached and (name == EVERYTHING or name in statement.binds or statement.has_effects):
                    reached.add(index)
                    pending += [(file, EVERYTHING if read in _DYNAMIC else read) for read in statement.reads]
                    pending += [target for found in statement.imports for target in self._resolve(found, file, reach)]

    def _resolve(self, found: _Import, importer: Path, reach: _Reach) -> Iterator[tuple[Path, str]]:
        """The source files that an import can lead to, and the name to look for in each."""
        parts = found.module.split(".") if found.module else []
        if found.level:
            roots = [importer.parents[found.level - 1]]
        else:
            top, *parts = parts
            roots = [root for root in _locate(top) if self._follows(top, root, reach)]
            if not roots and top not in sys.stdlib_module_names and top != "serbench":
                reach.libraries.add(top)
        for root in roots:
            if module := _source(root.joinpath(*parts)):
                yield module, found.name
            if found.name != EVERYTHING and (submodule := _source(root.joinpath(*parts, found.name))):
                yield submodule, EVERYTHING

    @staticmethod
    def _follows(top: str, location: Path, reach: _Reach) -> bool:
        if top == "serbench" or top in sys.stdlib_module_names:
            return False
        return top == reach.package or not {"site-packages", "dist-packages"} & set(location.parts)

    def _distributions(self, top: str) -> list[tuple[str, str]]:
        try:
            return [(top, metadata.version(top))]
        except metadata.PackageNotFoundError:
            return [(name, metadata.version(name)) for name in sorted(set(self._packages.get(top, ())))]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        return dict(metadata.packages_distributions())

    @cached_property
    def _engine(self) -> str:
        """The part of serbench itself that runs inside tasks."""
        return _engine_digest(*_ENGINE_SOURCES)

    @cached_property
    def reader(self) -> str:
        """The code that decodes and checks audio."""
        versions = dict(self._distributions("soundfile") + self._distributions("soxr"))
        self.versions.update(versions)
        return f"{_engine_digest('audio.py', 'pauses.py', 'work/checking.py')} {versions}"


def _is_plain(cls: type) -> bool:
    """Whether it is a class of its module's top level."""
    return getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls


def _as_data(value: object) -> str:
    """Numbers, text, arrays and collections of them. Other objects, and paths, which may move, count for nothing."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, dict | list | tuple):
        return f"[{','.join(map(_as_data, value.items() if isinstance(value, dict) else value))}]"
    if isinstance(value, set | frozenset):
        return f"[{','.join(sorted(map(_as_data, value)))}]"
    if isinstance(value, str) and Path(value).is_absolute():
        return ""
    return str(value) if isinstance(value, str | bytes | int | float | np.number) else ""


def _engine_digest(*patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in _ENGINE.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _locate(top: str) -> list[Path]:
    """A top-level package's folders, or a top-level module's file."""
    try:
        spec = util.find_spec(top)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""] if place]


def _source(location: Path) -> Path | None:
    candidates = (location, location / "__init__.py", location.with_name(f"{location.name}.py"))
    return next((file for file in candidates if file.is_file()), None)


def _read_statements(file: Path) -> list[_Statement]:
    source = file.read_bytes()
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # compiled code counts by its bytes
        return [_Statement(hashlib.sha256(source).hexdigest(), set(), set(), [], has_effects=True)]
    statements = [_statement(node) for top in tree.body for node in _one_name_each(top)]
    read = {name for statement in statements for name in statement.reads}
    for statement in statements:
        # An import that nothing reads is there for what it does.
        statement.has_effects |= bool(statement.imports) and not statement.reads and not statement.binds & read
    return statements


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.Import([alias]) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_RUN:
        return node.orelse
    return [] if _is_docstring(node) else [node]


def _statement(node: ast.stmt) -> _Statement:
    reads: set[str] = set()
    imports: list[_Import] = []
    calls = False
    for inner in ast.walk(node):
        if isinstance(inner, _DEFINITIONS):
            inner.body = [line for line in inner.body if not _is_docstring(line)]
        elif isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Store):
            reads.add(inner.id)
        elif isinstance(inner, ast.AugAssign) and isinstance(inner.target, ast.Name):
            reads.add(inner.target.id)
        elif isinstance(inner, ast.Attribute) and inner.attr in _DYNAMIC and ast.unparse(inner.value) == "sys":
            reads.add(inner.attr)
        elif isinstance(inner, ast.Import):
            modules = {name for alias in inner.names for name in (alias.name, alias.name.partition(".")[0])}
            imports += [_Import(module, 0, EVERYTHING) for module in modules]
        elif isinstance(inner, ast.ImportFrom):
            imports += [_Import(inner.module or "", inner.level, alias.name) for alias in inner.names]
        calls |= isinstance(inner, ast.Call)

    binds: set[str] = set()
    has_effects = True
    if isinstance(node, _DEFINITIONS):
        # A decorator may file the definition in a table that other code reads.
        binds, has_effects = {node.name}, any("hookimpl" not in ast.unparse(mark) for mark in node.decorator_list)
    elif isinstance(node, ast.Import | ast.ImportFrom):
        binds, has_effects = {node.names[0].asname or node.names[0].name.partition(".")[0]}, False
    else:
        binds = {
            inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
        }
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            has_effects = calls or not all(isinstance(target, ast.Name) for target in targets)
    return _Statement(ast.dump(node), binds, reads, imports, has_effects)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
