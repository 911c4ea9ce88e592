"""Entries on disk: a few arrays each, written atomically and checked when read."""

import io
import math
import os
import struct
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

import numpy as np

from serbench.errors import InputError, RunError
from serbench.stamps import file_stamp

T = TypeVar("T")
_CHECKSUM = struct.Struct("<I")
PATIENCE_SECONDS = 70
_TAG_NAME = "CACHEDIR.TAG"
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n# A serbench cache. It is safe to delete.\n"


class Mapped(NamedTuple):
    """An array in a file. It is mapped into memory only while some rows are copied, so nothing builds up."""

    path: Path
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype

    def rows(self, start: int = 0, end: int | None = None) -> np.ndarray:
        return np.array(np.memmap(self.path, self.dtype, "r", self.offset, self.shape)[start:end])


@dataclass(frozen=True)
class Store:
    """The cache folder. An entry's name is a relative path; a damaged entry reads as absent."""

    root: Path

    @classmethod
    def at(cls, folder: Path | None) -> "Store":
        """The cache in `folder`, else in SERBENCH_CACHE, else in the user's cache directory."""
        from platformdirs import user_cache_path

        chosen = folder or Path(os.environ.get("SERBENCH_CACHE") or user_cache_path("serbench"))
        return cls(chosen.expanduser().absolute() / "serbench-1")

    @classmethod
    def open(cls, folder: Path | None) -> "Store":
        """As `at`, refusing a folder that cannot be written to."""
        store = cls.at(folder)
        try:
            store._write(_TAG_NAME, _TAG.encode())
        except RunError as error:
            raise InputError(str(error)) from None
        return store

    def put(self, name: str, *arrays: np.ndarray) -> None:
        buffer = io.BytesIO()
        for array in arrays:
            np.lib.format.write_array(buffer, np.asarray(array, order="C"), (1, 0), allow_pickle=False)
        payload = buffer.getbuffer()
        self._write(name, _CHECKSUM.pack(zlib.crc32(payload)), payload)

    def get(self, name: str) -> Sequence[np.ndarray] | None:
        try:
            content = (self.root / name).read_bytes()
        except OSError:
            return None
        payload = memoryview(content)[_CHECKSUM.size :]
        if not payload or content[: _CHECKSUM.size] != _CHECKSUM.pack(zlib.crc32(payload)):
            return None
        buffer = io.BytesIO(content)
        return [
            np.ndarray(shape, dtype, content, offset).copy() for offset, shape, dtype in _arrays(buffer, len(content))
        ]

    def layout(self, name: str) -> "list[Mapped] | None":
        """An entry's arrays, left on disk. Its checksum is not looked at, so `get` should have passed it."""
        path = self.root / name
        try:
            with path.open("rb") as file:
                return [Mapped(path, *array) for array in _arrays(file, path.stat().st_size)]
        except (OSError, ValueError):
            return None

    def has(self, name: str) -> bool:
        return (self.root / name).is_file()

    def remove(self, name: str) -> None:
        with suppress(OSError):
            (self.root / name).unlink()

    def insist(self, name: str, read: Callable[[], T | None]) -> T:
        """What `read` finds under a name that this run is known to have written.

        A network file system remembers for up to a minute that a name was absent, after another machine has made it.
        Listing the folders above it usually ends that, and waiting always does.
        """
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := read()) is None:
            for folder in reversed(Path(name).parents):
                with suppress(OSError), os.scandir(self.root / folder) as entries:
                    next(entries, None)
            was_cleared = file_stamp(self.root / _TAG_NAME) == ""
            is_damaged = self.has(name) and self.get(name) is None
            if was_cleared or is_damaged or time.monotonic() > deadline:
                raise self._lost()
            time.sleep(0.2)
        return found

    def _lost(self) -> RunError:
        return RunError(
            f"the cache in {self.root.parent} has lost an entry: it was cleared or damaged during the run,"
            " or a worker does not share it. Run again."
        )

    def names_in(self, folder: str) -> list[str]:
        """The entries in a folder, without any that are still being written."""
        found = (self.root / folder).glob("[!.]*")
        return sorted(f"{folder}/{path.name}" for path in found)

    def _write(self, name: str, *parts: bytes | memoryview) -> None:
        path = self.root / name
        partial = path.with_name(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with partial.open("wb") as file:
                    file.writelines(parts)
                replace_unless_open(partial, path)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise RunError(
                f"cannot write to the cache in {self.root.parent}: {error.strerror}. Name another with --cache."
            ) from None


def _arrays(entry: BinaryIO, size: int) -> Iterator[tuple[int, tuple[int, ...], np.dtype]]:
    """The offset, shape and type of each. They follow the checksum, in NumPy's format 1.0."""
    entry.seek(_CHECKSUM.size)
    while entry.tell() < size:
        np.lib.format.read_magic(entry)
        length = entry.read(2)
        shape, dtype = _parsed(length + entry.read(int.from_bytes(length, "little")))
        yield entry.tell(), shape, dtype
        entry.seek(math.prod(shape) * dtype.itemsize, os.SEEK_CUR)


@lru_cache(4096)
def _parsed(header: bytes) -> tuple[tuple[int, ...], np.dtype]:
    """Parsing a header takes longer than reading a small entry."""
    shape, _, dtype = np.lib.format.read_array_header_1_0(io.BytesIO(header))
    if dtype.hasobject:
        raise ValueError("the cache holds no Python objects")
    return shape, dtype


def replace_unless_open(new: str | Path, old: str | Path) -> None:
    """Windows cannot replace a file that another process is reading. One name holds one result, so the old will do."""
    try:
        os.replace(new, old)  # noqa: PTH105
    except PermissionError:
        if not os.path.isfile(old):  # noqa: PTH113
            raise
