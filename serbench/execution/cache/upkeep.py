"""The cache's size, and clearing it."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from serbench.errors import RunError
from serbench.execution.cache.store import Store


@dataclass(frozen=True)
class CacheUsage:
    """Bytes by part: features, fits, figures and so on."""

    folder: Path
    parts: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.parts.values())


def usage(store: Store) -> CacheUsage:
    return CacheUsage(
        store.root.parent, {part.name: _size(part) for part in sorted(store.root.glob("*")) if part.is_dir()}
    )


def clear(store: Store) -> None:
    """Only serbench's own folder goes, whatever else the user keeps beside it."""
    try:
        shutil.rmtree(store.root)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise RunError(f"cannot clear {error.filename}: {error.strerror}") from None


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # a run may be renaming it
                size += Path(parent, name).stat().st_size
    return size
