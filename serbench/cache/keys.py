"""Cache keys and seeds. Both come from content, never from a path or a `repr`."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from serbench.cache.code import CodeIndex
from serbench.components.base import Component
from serbench.components.snr import SnrDb

KEY = "S32"  # the NumPy type of an array of keys
_WHOLE_BYTES = 1 << 19
_SAMPLE_BYTES = 1 << 14


def digest(*parts: Any) -> str:
    """32 hex digits that stand for the parts: arrays, bytes or JSON-ready data."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = np.ascontiguousarray(part).view(np.uint8).data
        elif isinstance(part, str):
            part = part.encode(errors="surrogateescape")
        elif not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True).encode()
        state.update(len(part).to_bytes(8, "little"))
        state.update(part)
    return state.hexdigest()[:32]


def seed_from(*parts: Any) -> int:
    """A 63-bit seed."""
    return int(digest(*parts)[:16], 16) >> 1


def sampled_digest(path: Path) -> str:
    """A digest of a file that takes bounded time: all of a small file; the size and three stretches of a large one."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= _WHOLE_BYTES:
            return digest(file.read())
        stretches = []
        for offset in (0, size // 2, size - _SAMPLE_BYTES):
            file.seek(offset)
            stretches.append(file.read(_SAMPLE_BYTES))
    return digest(size, *stretches)


class Keys:
    """The keys of components and of the values that they hold, worked out once per run."""

    def __init__(self) -> None:
        self.code = CodeIndex()
        self._files: dict[Path, str] = {}

    def of(self, value: Any) -> str:
        return digest(self._canonical(value))

    def _canonical(self, value: Any) -> Any:
        if isinstance(value, Component):
            return [self.code.fingerprint(type(value)), self._canonical(value.cache_identity())]
        if isinstance(value, type):
            return self.code.fingerprint(value, False)
        if isinstance(value, SnrDb):
            return "levels"  # each copy's own level is in its key, so that a ladder shares copies with a single level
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
        if path not in self._files:
            # Sampling can miss an edit to a large file, and its modification time cannot.
            status = path.stat()
            self._files[path] = digest(sampled_digest(path), status.st_size > _WHOLE_BYTES and int(status.st_mtime))
        return self._files[path]
