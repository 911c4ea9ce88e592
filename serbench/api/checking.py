"""Refusing an argument of the wrong type, as any other bad input is refused."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from serbench.errors import InputError, shorten, unknown

P = ParamSpec("P")
T = TypeVar("T")
_NUMBERS: dict[Any, type] = {int: Integral, float: Real}
_WORDS = {
    "str": "text",
    "PathLike": "a path",
    "int": "a whole number",
    "float": "a number",
    "bool": "True or False",
    "Mapping": "a dictionary",
    "Iterable": "a list of those",
    "Callable": "a function",
    "Literal": "text",
}


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """By its annotations."""

    @wraps(function)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> T:
        signature = inspect.signature(function)
        for name in options.keys() - signature.parameters.keys():
            raise InputError(f"{function.__name__}: {unknown('argument', name, signature.parameters)}")
        try:
            bound = signature.bind(*arguments, **options)
        except TypeError as error:
            raise InputError(f"{function.__name__}: {error}") from None
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            if isinstance(value, Iterator):
                value = bound.arguments[name] = list(value)
            for each in value if parameter.kind is parameter.VAR_POSITIONAL else [value]:
                if not _fits(each, parameter.annotation):
                    wanted, found = _in_words(parameter.annotation), shorten(" ".join(repr(each).split()), 60)
                    raise InputError(f"{function.__name__}: {name} should be {wanted}, not {found}")
        return function(*bound.args, **bound.kwargs)

    return wrapper


def _choices(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _fits(value: Any, annotation: Any) -> bool:
    return any(_is_of(value, choice) for choice in _choices(annotation))


def _is_of(value: Any, annotation: Any) -> bool:
    kind = get_origin(annotation) or annotation
    if kind is Literal:
        return isinstance(value, str)  # the function names the valid ones
    if kind is Iterable:
        is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        return is_list and all(_fits(item, get_args(annotation)[0]) for item in value)
    return isinstance(value, _NUMBERS.get(kind, kind)) and (kind is bool or not isinstance(value, bool))


def _in_words(annotation: Any) -> str:
    names = [(get_origin(choice) or choice).__name__ for choice in _choices(annotation) if choice is not type(None)]
    if "PathLike" in names:
        names.remove("str")
    return " or ".join(_WORDS.get(name, f"a serbench.{name}") for name in names)
