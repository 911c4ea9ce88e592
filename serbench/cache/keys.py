"""The cache keys of components. They come from content, never from a path or a `repr`."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from serbench.cache.code import CodeIndex
from serbench.cache.digests import digest
from serbench.cache.files import file_key
from serbench.cache.store import Store
from serbench.components.augmenter import Recording
from serbench.components.base import Component
from serbench.components.snr import SnrDb


class Keys:
    """The keys of components and of the values that they hold, worked out once per run."""

    def __init__(self, store: Store) -> None:
        self.code = CodeIndex()
        self._file_key = cache(partial(file_key, store))

    def of(self, value: Any) -> str:
        return digest(self._canonical(value))

    def _canonical(self, value: Any) -> Any:
        if isinstance(value, Component):
            return [self.code.fingerprint(type(value)), self._canonical(value.cache_identity())]
        if isinstance(value, type):
            return self.code.fingerprint(value, False)
        if isinstance(value, SnrDb):
            return "levels"  # each copy's own level is in its key, so that a ladder shares copies with a single level
        if isinstance(value, Recording):
            return [self._file_key(value.path, True), value.start, value.end]
        if isinstance(value, Path):
            return self._content(value)
        if isinstance(value, Enum):
            return self._canonical(value.value)
        if isinstance(value, Mapping | BaseModel):
            return {str(key): self._canonical(item) for key, item in dict(value).items()}
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value))
        if isinstance(value, list | tuple):
            return [self._canonical(item) for item in value]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if dataclasses.is_dataclass(value):
            return [self._canonical(getattr(value, field.name)) for field in dataclasses.fields(value)]
        return to_jsonable_python(value)

    def _content(self, path: Path) -> Any:
        if path.is_dir():
            inside = sorted(file for file in path.iterdir() if not file.name.startswith("."))
            return [[file.name, self._content(file)] for file in inside]
        return self._file_key(path, False)
