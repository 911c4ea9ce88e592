"""The cache keys of components. They come from content, never from a path or a `repr`."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from serbench.components.augmenter import Recording
from serbench.components.base import Component, leaves
from serbench.components.objects import MadeFrom
from serbench.components.plugins import Origin
from serbench.components.snr import SnrDb
from serbench.execution.cache.digests import digest
from serbench.execution.cache.files import file_key
from serbench.execution.cache.sources import CodeIndex
from serbench.execution.cache.store import Store


@dataclass
class Contents:
    """What a key stands for, as digests: source files from outside serbench, and the paths that options name."""

    key: str = ""
    sources: dict[Path, str] = field(default_factory=dict)
    paths: dict[Path, str] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)
    """Those that the outside code imports."""
    has_objects: bool = False


class Keys:
    """The keys of components and of the values that they hold, worked out once per run."""

    def __init__(self, store: Store, origins: Mapping[type, Origin], objects: Mapping[int, MadeFrom]) -> None:
        self.code = CodeIndex(origins)
        self._objects = objects
        self._file_key = cache(partial(file_key, store))

    def of(self, value: Any) -> str:
        return self.contents(value).key

    def contents(self, value: Any) -> Contents:
        contents = Contents()
        contents.key = digest(self._canonical(value, contents))
        return contents

    def _canonical(self, value: Any, contents: Contents) -> Any:
        """The value as JSON-ready data. The files that it involves are added to `contents`."""
        inner = partial(self._canonical, contents=contents)
        if made := self._objects.get(id(value)):
            contents.has_objects = True
            paths = [option for option in leaves(dict(value)) if isinstance(option, Path) and option.exists()]
            return [made.source, self._code(type(made.source.value), False, contents), inner(paths)]
        if isinstance(value, Component):
            return [self._code(type(value), True, contents), inner(value.cache_identity())]
        if isinstance(value, type):
            return self._code(value, False, contents)
        if isinstance(value, SnrDb):
            return inner(value.levels)
        if isinstance(value, Recording):
            return [self._file_key(value.path, True), value.start, value.end]
        if isinstance(value, Path):
            contents.paths[value] = self._path_key(value)
            return contents.paths[value]
        if isinstance(value, Enum):
            return inner(value.value)
        if isinstance(value, Mapping | BaseModel):
            return {str(key): inner(item) for key, item in dict(value).items()}
        if isinstance(value, set | frozenset):
            return sorted(digest(inner(item)) for item in value)
        if isinstance(value, list | tuple):
            return [inner(item) for item in value]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if dataclasses.is_dataclass(value):
            return [inner(getattr(value, field.name)) for field in dataclasses.fields(value)]
        return to_jsonable_python(value)

    def _code(self, cls: type, is_component: bool, contents: Contents) -> str:
        code = self.code.code_of(cls, is_component)
        contents.sources |= code.outside
        contents.libraries.update(code.libraries if code.outside else ())
        return code.key

    def _path_key(self, path: Path) -> str:
        if path.is_dir():
            inside = sorted(file for file in path.iterdir() if not file.name.startswith("."))
            return digest([[file.name, self._path_key(file)] for file in inside])
        return self._file_key(path, False)
