"""What every component shares: frozen, validated options."""

import os
import unicodedata
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from serbench.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class OptionContext:
    """What options are read against: the `data` folder, and how to `make` a component of a kind from its name."""

    data: Path
    make: Callable[[type[Any], Any], "Component"]


class Component(BaseModel):
    """A frozen model whose fields are its YAML options, its documentation and its cache identity.

    An option typed `Path` starts at the data folder. One typed as a kind of component, such as `Classifier`, takes
    any registered component of that kind, written as in a benchmark file.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        validate_default=True,
        protected_namespaces=(),
        defer_build=True,
    )

    citation: ClassVar[str] = ""
    """The work to cite for it, which reports list."""

    is_pretrained: ClassVar[bool] = False
    """Whether it has learnt from speech elsewhere, so that it may know a corpus. Its scores are then marked."""

    example: ClassVar[Mapping[str, Any]] = {}
    """Options for `serbench plugin check`. Its data folder has `sounds/`, `folds.csv` and `predictions.csv`."""

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Its options. pydantic would add whatever a `cached_property` has loaded."""
        known = type(self).model_fields.keys() | (self.model_extra or {}).keys()
        return ((name, value) for name, value in super().__iter__() if name in known)

    def check(self) -> None:
        """Raise `InputError` if this cannot run here. Called before any work; by default, its paths must exist."""
        for value in leaves(dict(self)):
            if isinstance(value, Component):
                value.check()
            elif isinstance(value, Path) and not value.exists():
                raise InputError(f"{value} does not exist. Relative paths start at the data folder (--data).")

    def cache_identity(self) -> dict[str, Any]:
        """What results depend on besides code: by default, the options. A path stands for its content, and a
        class for its code.
        """
        return dict(self)

    def pinned_options(self) -> dict[str, Any]:
        """Opt in: options that a run records, to make this very component later, such as a model's revision."""
        return {}

    def uses_gpu(self) -> bool:
        """Opt in: extract or fit in one worker only, so that the GPU holds one copy of a model."""
        return False

    @model_validator(mode="wrap")
    @classmethod
    def _by_name(cls, value: Any, handler: ModelWrapValidatorHandler[Any], info: ValidationInfo) -> Any:
        is_a_kind = Component in cls.__bases__
        if isinstance(info.context, OptionContext) and is_a_kind and not isinstance(value, Component):
            return info.context.make(cls, value)
        return handler(value)

    @field_validator("*", mode="wrap")
    @classmethod
    def _as_written(cls, value: Any, handler: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        parsed = handler(value)
        if isinstance(value, bool) and not isinstance(parsed, bool):  # pydantic would read `true` as 1
            raise ValueError(f"should not be {str(value).lower()}")
        return _anchored(parsed, info.context.data) if isinstance(info.context, OptionContext) else parsed


def description_of(cls: type[Component]) -> str:
    """The first paragraph of its docstring."""
    return " ".join((cls.__doc__ or "").strip().partition("\n\n")[0].split())


def _folder_or_name(value: Any, info: ValidationInfo) -> Any:
    data = info.context.data if isinstance(info.context, OptionContext) else Path()
    return Path(value) if isinstance(value, str) and _anchored(Path(value), data).exists() else value


NameOrPath = Annotated[str | Path, BeforeValidator(_folder_or_name)]
"""An option type: a `Path` if the text names something that exists, from the data folder; else the text."""


def _with_two_ends(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] == ends[1]:
        raise ValueError("needs two different ends")
    return ends


Range = Annotated[tuple[float, float], AfterValidator(_with_two_ends)]
"""An option type: a rating's value at the low end of its scale, and at the high end."""


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class _SchemaOfOneOrMore:
    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> dict[str, Any]:
        schema = handler(core)
        return {"anyOf": [schema, schema["items"]]}


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list), _SchemaOfOneOrMore()]
"""An option type: a list, for which a lone value may stand."""


def leaves(value: Any) -> Iterator[Any]:
    """The values inside nested lists, tuples and mappings."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value


def nested(component: Component) -> Iterator[Component]:
    """A component, and those in its options at any depth."""
    yield component
    for value in leaves(dict(component)):
        if isinstance(value, Component):
            yield from nested(value)


def _anchored(value: Any, data: Path) -> Any:
    if isinstance(value, Path):
        return _as_on_disk(data / Path(str(value).replace("\\", "/")).expanduser())
    if type(value) in (list, tuple):
        return type(value)(_anchored(item, data) for item in value)
    if type(value) is dict:
        return {key: _anchored(item, data) for key, item in value.items()}
    return value


def _as_on_disk(path: Path) -> Path:
    """macOS writes an accent as a character of its own, and a keyboard does not."""
    if str(path).isascii() or os.path.exists(path) or path == path.parent:  # noqa: PTH110
        return path
    parent = _as_on_disk(path.parent)
    forms = (parent / unicodedata.normalize(form, path.name) for form in ("NFC", "NFD"))
    return next(filter(os.path.exists, forms), parent / path.name)


def defines(component: Component, method: str) -> bool:
    """Whether a component has opted in to one of its kind's optional methods."""
    kind = next(cls for cls in reversed(type(component).__mro__) if method in vars(cls))
    return getattr(type(component), method) is not getattr(kind, method)
