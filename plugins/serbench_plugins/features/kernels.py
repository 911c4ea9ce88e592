"""Compiling with numba, once per installation."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def kernel(**options: Any) -> Callable[[F], F]:
    """As `njit` with its cache on disk.

    numba watches only a kernel's own file, though helpers and constants from others are compiled into it. It files a
    kernel under its name, so that name is made to depend on them all.
    """

    def compiled(function: F) -> F:
        function.__qualname__ += f"_{_VERSION}"
        try:
            return cast(F, njit(cache=True, **options)(function))
        except RuntimeError:  # there is no folder to write to, so each process compiles for itself
            return cast(F, njit(**options)(function))

    return compiled
