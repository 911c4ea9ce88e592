"""Making a component from its name and options, and naming it in results."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from pydantic import BaseModel, ValidationError

from serbench.components import hooks
from serbench.components.base import Component, OptionContext
from serbench.components.classifier import Classifier, Estimator
from serbench.components.configured import Configured, Environment, Spec
from serbench.components.corpus import Corpus
from serbench.components.grids import expand
from serbench.components.objects import MadeFrom, PythonObject
from serbench.components.options import (
    ComponentError,
    Fault,
    as_text,
    label,
    listed,
    name_and_options,
    option_faults,
    shown,
)
from serbench.components.plugins import Plugins
from serbench.components.snr import SnrDb
from serbench.components.system import Pair, System
from serbench.components.tuning import Tuned
from serbench.errors import InputError, blaming, shorten, unknown

C = TypeVar("C", bound=Component)


class _Candidate(NamedTuple):
    """One combination of a classifier's `tune` lists: all its options, and those that set it apart."""

    options: dict[str, Any]
    setting: dict[str, Any]


class Registry:
    """The components of the installed plugins and of an environment's plugin files."""

    def __init__(self, environment: Environment, plugins: Plugins | None = None) -> None:
        self.environment = environment
        self.data = environment.data
        self.plugins = plugins or Plugins(environment.plugin_files)
        self.classes = self.plugins.classes
        self.objects: dict[int, MadeFrom] = {}
        self.defaults_in_use: dict[str, dict[str, Any]] = {}

    def with_data(self, data: Path) -> "Registry":
        """The same components, with relative paths starting elsewhere."""
        return Registry(replace(self.environment, data=data), self.plugins)

    def problems(self) -> Iterator[str]:
        """What is wrong with the plugin files."""
        for problems in self.plugins.file_problems.values():
            yield from problems

    def configure(self, kind: type[C], written: Any) -> Configured[C]:
        """Validate `name` or `{name: {options}}`; or a Python object, alone or named. Raises `ComponentError`."""
        if made := self._from_object(kind, written):
            return made
        name, options = name_and_options(written, hooks.NOUNS[kind])
        cls = self._find(kind, name)
        spec = Spec(self.environment, kind, name, options)
        shown_as = None
        if "name" in options and takes_name(kind, cls):
            shown_as = _checked_name(name, options["name"])
            options = {option: value for option, value in options.items() if option != "name"}
        if not issubclass(cls, Pair) and (candidates := _candidates(kind, name, options)):
            tuned, usual_label = self._tuned(name, options, candidates)
            return Configured(spec, cast(C, tuned), shown_as or usual_label)
        if issubclass(cls, Corpus):
            folder = str(options.get("name") or name)
            options = {"path": folder if (self.data / folder).exists() else name, **options}
        pinned = self.environment.defaults.get(f"{hooks.NOUNS[kind]} {name}", {})
        pinned = {option: value for option, value in pinned.items() if option in cls.model_fields}
        self.defaults_in_use[f"{hooks.NOUNS[kind]} {name}"] = _plain_defaults(cls) | pinned
        component = self._validate(cls, name, pinned | options)
        return Configured(spec, cast(C, component), shown_as or self._label(name, component))

    def _from_object(self, kind: type[C], written: Any) -> Configured[C] | None:
        name = None
        if isinstance(written, Mapping) and len(written) == 1:
            ((name, written),) = written.items()
        try:
            if not (found := PythonObject.named(written)):
                return None
        except InputError as error:
            raise ComponentError(Fault((), str(error))) from None
        component = found.value
        if kind is Classifier and not isinstance(component, Component):
            component = Estimator(estimator=component)
        if not isinstance(component, kind):
            message = f"{type(found.value).__name__} is no {hooks.NOUNS[kind]}. Subclass serbench.{kind.__name__}."
            raise ComponentError(Fault((), message))
        if name and isinstance(component, Corpus):
            component = component.model_copy(update={"name": name})
        self.objects[id(component)] = MadeFrom(found, component)
        name = name or self.plain(component)
        return Configured(Spec(self.environment, kind, name, {}, found), component, name)

    def _tuned(self, name: str, options: dict[str, Any], candidates: list[_Candidate]) -> tuple[Tuned, str]:
        """With its label."""
        components = tuple(self._make(Classifier, {name: candidate.options}) for candidate in candidates)
        settings = tuple(listed(candidate.setting) for candidate in candidates)
        tuned = {option: value for option, value in options.items() if value != candidates[0].options[option]}
        return Tuned(candidates=components, settings=settings), label(name, self._changed(components[0]) | tuned)

    def _make(self, kind: type[Component], written: Any) -> Component:
        return self.configure(kind, written).component

    def _validate(self, cls: type[Component], name: str, options: dict[str, Any]) -> Component:
        try:
            with blaming(name):
                return cls.model_validate(options, context=OptionContext(self.data, self._make))
        except InputError as error:
            if isinstance(error.__cause__, ValidationError):
                raise ComponentError(*option_faults(error.__cause__, name, cls.model_fields)) from None
            raise ComponentError(Fault((), str(error))) from None

    def _find(self, kind: type[Component], name: str) -> type[Component]:
        if name in self.classes[kind]:
            return self.classes[kind][name]
        message = unknown(hooks.NOUNS[kind], name, self.classes[kind])
        for other, classes in self.classes.items():
            if name in classes:
                message += f" ('{name}' is a kind of {hooks.NOUNS[other]}.)"
        raise ComponentError(Fault((name,), " Also, ".join([message, *self.plugins.installed_problems])))

    def _label(self, name: str, component: Component) -> str:
        if isinstance(component, Corpus) and component.name:
            return component.name
        if isinstance(component, Estimator):
            return _estimator_label(component.estimator)
        return label(name, self._changed(component))

    def _changed(self, component: Component) -> dict[str, Any]:
        """The options that differ from their defaults."""
        fields = type(component).model_fields
        hidden = shared_options(type(component))
        changed = {}
        for option in component.model_fields_set - hidden:
            value, declared = self.plain(getattr(component, option)), fields[option]
            default = self.plain(declared.get_default(call_default_factory=True))
            if declared.is_required() or as_text(value) != as_text(default):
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
        if isinstance(value, str | int | float | None):
            return value
        return type(value).__name__ if " at 0x" in str(value) or "\n" in str(value) else str(value)


def takes_name(kind: type[Component], cls: type[Component]) -> bool:
    """A class that has an option `name` keeps it."""
    return kind in hooks.NAMED_KINDS and "name" not in cls.model_fields


def shared_options(cls: type[Component]) -> set[str]:
    """Those that its whole kind has."""
    return {option for kind in (Corpus, System) if issubclass(cls, kind) for option in kind.model_fields}


def _checked_name(component: str, name: Any) -> str:
    if isinstance(name, bool) or not isinstance(name, str | int | float) or not str(name).strip():
        raise ComponentError(Fault((component, "name"), f"{component}.name should be some text, not {shown(name)}"))
    return " ".join(str(name).split())


def _estimator_label(estimator: Any) -> str:
    if hasattr(estimator, "steps"):
        return " > ".join(_estimator_label(step) for _, step in estimator.steps)
    text = " ".join(repr(estimator).split())
    return type(estimator).__name__ if " at 0x" in text else shorten(text.removesuffix("()"), 120)


def _candidates(kind: type[Component], name: str, options: dict[str, Any]) -> list[_Candidate]:
    """None if the options have no `tune` list."""
    try:
        expanded = list(expand({name: options}, "tune"))
    except InputError as error:
        raise ComponentError(Fault((name,), str(error))) from None
    candidates = [_Candidate(written[name], setting) for written, setting in expanded if setting]
    if candidates and kind is not Classifier:
        raise ComponentError(Fault((name,), "only a classifier's options can be tuned. Use `grid` to try each value."))
    return candidates


def _plain_defaults(cls: type[Component]) -> dict[str, Any]:
    """Those that a benchmark file could have given."""
    defaults = {}
    for option, declared in cls.model_fields.items():
        default = declared.default.written if isinstance(declared.default, SnrDb) else declared.default
        with suppress(TypeError, ValueError):
            defaults[option] = json.loads(json.dumps(default, allow_nan=False))
    return defaults
