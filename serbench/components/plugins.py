"""Finding plugins, installed or in files, and gathering the classes that their hooks offer."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from serbench.components import hooks
from serbench.components.base import Component
from serbench.components.plugin_files import forget_plugin_folders, import_plugin_file
from serbench.components.reads import watch_reads
from serbench.errors import InputError, Problems, blaming, unknown


class Origin(NamedTuple):
    """The module that offered a class, and the name that it gave. A class made at run time has no other identity."""

    module: str
    name: str


class Plugins:
    """`classes` has each kind's by name.

    A plugin that fails is noted: a plugin file's faults refuse the run, while an installed plugin's are mentioned only
    when a name cannot be found.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        self.classes: dict[type[Component], dict[str, type[Component]]] = {kind: {} for kind in hooks.HOOKS}
        self.origins: dict[type, Origin] = {}
        self.file_problems: dict[Path, tuple[str, ...]] = {}
        self.installed_problems: list[str] = []
        self._owners: dict[tuple[type[Component], str], str] = {}
        self._manager = pluggy.PluginManager("serbench")
        self._manager.add_hookspecs(hooks)
        forget_plugin_folders()
        # Built-ins first, so that an outsider who takes one of their names is the one at fault.
        entries = sorted(entry_points(group="serbench"), key=lambda entry: (not is_built_in(entry.module), entry.value))
        if files or not all(is_built_in(entry.module) for entry in entries):
            watch_reads()
        for entry in entries:
            try:
                with blaming(f"the installed plugin {entry.value}"):
                    self._register(entry.load(), entry.value)
            except InputError as error:
                self.installed_problems.extend(error.problems)
        files = list(dict.fromkeys(files))
        for position, path in enumerate(files):
            try:
                module = import_plugin_file(path, sum(earlier.stem == path.stem for earlier in files[:position]))
                with blaming(path.name):
                    self._register(module, path.name)
            except InputError as error:
                self.file_problems[path] = error.problems

    def _register(self, plugin: object, owner: str) -> None:
        if self._manager.is_registered(plugin):
            return
        self._manager.register(plugin, name=f"{owner}#{id(plugin)}")
        marked = [name for name in dir(plugin) if self._manager.parse_hookimpl_opts(plugin, name) is not None]
        if not marked:
            raise InputError(
                "it registers nothing. Put @serbench.hookimpl above a function such as serbench_classifiers."
            )
        problems = Problems()
        for caller in self._manager.get_hookcallers(plugin) or ():
            if not caller.has_spec():
                problems.add(unknown("hook", caller.name, hooks.HOOKS.values()))
        others = [other for other in self._manager.get_plugins() if other is not plugin]
        for kind, hook in hooks.HOOKS.items():
            for offered in self._manager.subset_hook_caller(hook, others)():
                with problems.gathering(hook):
                    self._add(kind, offered, plugin, owner)
        problems.refuse_if_any()

    def _add(self, kind: type[Component], offered: Any, plugin: object, owner: str) -> None:
        if not isinstance(offered, Mapping):
            raise InputError("should return a mapping of names to classes")
        for name, cls in offered.items():
            if not (isinstance(cls, type) and issubclass(cls, kind)):
                raise InputError(
                    f"'{name}' should be a subclass of serbench.{kind.__name__} (the class, not an instance)"
                )
            if name in self.classes[kind]:
                raise InputError(f"the name '{name}' is taken by {self._owners[kind, name]}. Choose another.")
            self.classes[kind][name] = cls
            self._owners[kind, name] = owner
            self.origins[cls] = Origin(getattr(plugin, "__name__", cls.__module__), name)


@cache
def built_in_packages() -> frozenset[str]:
    """The packages whose components come with serbench."""
    entries = distribution("serbench").entry_points.select(group="serbench")
    return frozenset(entry.module.partition(".")[0] for entry in entries)


@cache
def built_in_folders() -> list[Path]:
    specs = [find_spec(package) for package in ("serbench", *built_in_packages())]
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]


def is_built_in(module: str) -> bool:
    return module.partition(".")[0] in built_in_packages()
