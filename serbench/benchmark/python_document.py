"""A benchmark that is written in Python, as a dictionary."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from serbench.benchmark.document import Document
from serbench.components.base import Component
from serbench.components.objects import PythonObject
from serbench.components.options import Place
from serbench.errors import InputError, Problems, blaming


class PythonDocument(Document):
    """A component or an estimator in it becomes a `PythonObject`, and all else what YAML would have given."""

    def __init__(self, written: Any, name: str, problems: Problems) -> None:
        super().__init__(name, problems)
        self.value = self._convert(written, ())

    def where(self, place: Place) -> str:
        return self.name + "".join(f"[{part!r}]" for part in place[:4])

    def _convert(self, value: Any, place: Place) -> Any:
        self._values += 1
        self._check_limits(len(place))
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return {str(key): self._convert(item, (*place, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [self._convert(item, (*place, index)) for index, item in enumerate(value)]
        with blaming(self.where(place)):
            return _as_object(value)


def _as_object(value: Any) -> PythonObject:
    if isinstance(value, type):
        raise InputError(f"{value.__name__} is a class. Give an instance: {value.__name__}().")
    if not (isinstance(value, Component) or (hasattr(value, "fit") and hasattr(value, "predict"))):
        raise InputError(f"a {type(value).__name__} is no list, dictionary, component or estimator")
    return PythonObject.of(value)
