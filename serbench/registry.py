"""Which components exist, and making one from its name and options."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache
from importlib.metadata import distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar, cast
from uuid import UUID, uuid4
from weakref import WeakKeyDictionary

import pluggy
from pydantic import BaseModel, ValidationError

from serbench import hooks
from serbench.components.base import Component
from serbench.components.classifier import Classifier
from serbench.components.corpus import Corpus
from serbench.components.snr import SnrDb
from serbench.components.tuning import Tuned
from serbench.errors import InputError, Problems, blaming
from serbench.grids import expand
from serbench.options import ComponentError, Fault, as_text, label, name_and_options, option_faults, unknown
from serbench.plugin_files import forget_plugin_folders, import_plugin_file
from serbench.reads import watch_reads

C = TypeVar("C", bound=Component)

REGISTERED_BY: WeakKeyDictionary[type, tuple[object, str]] = WeakKeyDictionary()
"""The plugin that offered a class, and the name that it gave. A class made at run time has no other identity."""


@cache
def built_in_packages() -> frozenset[str]:
    """The packages whose components come with serbench."""
    entries = distribution("serbench").entry_points.select(group="serbench")
    return frozenset(entry.module.partition(".")[0] for entry in entries)


@cache
def built_in_folders() -> list[Path]:
    specs = [find_spec(package) for package in ("serbench", *built_in_packages())]
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]


@dataclass(frozen=True)
class Setting:
    """All that another process needs to make the same components: absolute paths only.

    `defaults` are options by kind and name (`classifier lr`), in place of today's. A run records those of its time.
    `token` is new for each command, so that a cluster's long-lived workers load the plugin files afresh.
    """

    data: Path
    plugin_files: tuple[Path, ...] = ()
    defaults: Mapping[str, dict[str, Any]] = field(default_factory=dict, compare=False)
    token: UUID = field(default_factory=uuid4)


@dataclass(frozen=True)
class Spec(Generic[C]):
    """A component as a task carries it: names and plain options, no live object."""

    setting: Setting
    kind: type[C]
    name: str
    options: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Choice(Generic[C]):
    """A validated component, with its name in results."""

    spec: Spec[C]
    component: C
    label: str


class Registry:
    """The components of the installed plugins and of the given plugin files.

    A plugin that fails is noted in `problems`: a plugin file's faults refuse the run, while an installed plugin's are
    mentioned only when a name cannot be found.
    """

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.data = setting.data
        self.classes: dict[type[Component], dict[str, type[Component]]] = {kind: {} for kind in hooks.HOOKS}
        self.file_problems: dict[Path, tuple[str, ...]] = {}
        self.installed_problems: list[str] = []
        self.defaults_in_use: dict[str, dict[str, Any]] = {}
        self._owners: dict[tuple[type[Component], str], str] = {}
        self._manager = pluggy.PluginManager("serbench")
        self._manager.add_hookspecs(hooks)
        forget_plugin_folders()
        # Built-ins first, so that an outsider who takes one of their names is the one at fault.
        entries = sorted(
            entry_points(group="serbench"), key=lambda entry: (not _is_built_in(entry.module), entry.value)
        )
        if setting.plugin_files or not all(_is_built_in(entry.module) for entry in entries):
            watch_reads()
        for entry in entries:
            try:
                with blaming(f"the installed plugin {entry.value}"):
                    self._register(entry.load(), entry.value)
            except InputError as error:
                self.installed_problems.extend(error.problems)
        files = list(dict.fromkeys(setting.plugin_files))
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
            REGISTERED_BY[cls] = (plugin, name)

    def with_data(self, data: Path) -> "Registry":
        """The same components, with relative paths starting elsewhere."""
        other = copy(self)
        other.setting, other.data = replace(self.setting, data=data), data
        return other

    def problems(self) -> Iterator[str]:
        """What is wrong with the plugin files."""
        for problems in self.file_problems.values():
            yield from problems

    def choose(self, kind: type[C], written: Any) -> Choice[C]:
        """Validate `name` or `{name: {options}}`. Raises `ComponentError`."""
        name, options = name_and_options(written, hooks.NOUNS[kind])
        cls = self._find(kind, name)
        spec = Spec(self.setting, kind, name, options)
        if candidates := self._candidates(kind, name, options):
            return cast(Choice[C], self._tuned(cast(Spec[Classifier], spec), candidates))
        if issubclass(cls, Corpus):
            own = str(options.get("name") or name)
            options = {"path": own if (self.data / own).exists() else name, **options}
        pinned = self.setting.defaults.get(f"{hooks.NOUNS[kind]} {name}", {})
        pinned = {option: value for option, value in pinned.items() if option in cls.model_fields}
        self.defaults_in_use[f"{hooks.NOUNS[kind]} {name}"] = _plain_defaults(cls) | pinned
        try:
            with blaming(name):
                component = self._validate(cls, name, pinned | options)
        except InputError as error:
            cause = error.__cause__
            raise cause if isinstance(cause, ComponentError) else ComponentError(Fault((), str(error))) from None
        return Choice(spec, cast(C, component), self._label(name, component))

    def _candidates(
        self, kind: type[Component], name: str, options: dict[str, Any]
    ) -> list[tuple[Any, dict[str, Any]]]:
        """Each combination of the `tune` lists in a component's options, if it has any."""
        try:
            candidates = [candidate for candidate in expand({name: options}, "tune") if candidate[1]]
        except InputError as error:
            raise ComponentError(Fault((name,), str(error))) from None
        if candidates and kind is not Classifier:
            raise ComponentError(
                Fault((name,), "only a classifier's options can be tuned. Use `grid` to try each value.")
            )
        return candidates

    def _tuned(self, spec: Spec[Classifier], candidates: list[tuple[Any, dict[str, Any]]]) -> Choice[Classifier]:
        components = tuple(self.choose(Classifier, written).component for written, _ in candidates)
        settings = tuple(label("", own)[1:-1] for _, own in candidates)
        tuned = {
            option: value for option, value in spec.options.items() if value != candidates[0][0][spec.name][option]
        }
        return Choice(
            spec,
            Tuned(candidates=components, settings=settings),
            label(spec.name, self._changed(components[0]) | tuned),
        )

    def _validate(self, cls: type[Component], name: str, options: dict[str, Any]) -> Component:
        try:
            return cls.model_validate(options, context=self)
        except ValidationError as error:
            raise ComponentError(*option_faults(error, name, cls.model_fields)) from None

    def _find(self, kind: type[Component], name: str) -> type[Component]:
        if name in self.classes[kind]:
            return self.classes[kind][name]
        message = unknown(hooks.NOUNS[kind], name, self.classes[kind])
        for other, classes in self.classes.items():
            if name in classes:
                message += f" ('{name}' is a kind of {hooks.NOUNS[other]}.)"
        raise ComponentError(Fault((name,), " Also, ".join([message, *self.installed_problems])))

    def _label(self, name: str, component: Component) -> str:
        if isinstance(component, Corpus) and component.name:
            return component.name
        return label(name, self._changed(component))

    def _changed(self, component: Component) -> dict[str, Any]:
        """The options that differ from their defaults."""
        fields = type(component).model_fields
        hidden = Corpus.model_fields if isinstance(component, Corpus) else {}
        changed = {}
        for option in component.model_fields_set - hidden.keys():
            value, declared = self.plain(getattr(component, option)), fields[option]
            if declared.is_required() or as_text(value) != as_text(
                self.plain(declared.get_default(call_default_factory=True))
            ):
                changed[option] = value
        return changed

    def name_of(self, component: Component) -> str:
        names = (name for classes in self.classes.values() for name, cls in classes.items() if cls is type(component))
        return next(names, type(component).__name__)

    def plain(self, value: Any) -> Any:
        """An option's value as JSON-ready data: paths relative to the data folder, and components by their label."""
        if isinstance(value, Component):
            return self._label(self.name_of(value), value)
        if isinstance(value, Path):
            return (value.relative_to(self.data) if value.is_relative_to(self.data) else value).as_posix()
        if isinstance(value, SnrDb):
            return value.written
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Mapping | BaseModel):
            return {str(key): self.plain(item) for key, item in dict(value).items()}
        if isinstance(value, list | tuple | set | frozenset):
            items = [self.plain(item) for item in value]
            return items if isinstance(value, list | tuple) else sorted(items, key=str)
        return value if isinstance(value, str | int | float | None) else str(value)


def _is_built_in(module: str) -> bool:
    return module.partition(".")[0] in built_in_packages()


def _plain_defaults(cls: type[Component]) -> dict[str, Any]:
    """Those that a benchmark file could have given."""
    defaults = {}
    for option, declared in cls.model_fields.items():
        default = declared.default.written if isinstance(declared.default, SnrDb) else declared.default
        with suppress(TypeError, ValueError):
            defaults[option] = json.loads(json.dumps(default, allow_nan=False))
    return defaults
