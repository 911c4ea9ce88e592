"""Which files a plugin's code has read in this process, such as its weights, as Python's audit hook reports them.

A read counts for every source file on the call stack, so a helper that loads a file once serves all that import it.
What compiled libraries open by themselves is not reported.
"""

import os
import sys
from collections.abc import Collection
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from serbench.stamps import file_stamp

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/", f"{Path(os.__file__).parent}{os.sep}")


class _Read(NamedTuple):
    stamp: str
    readers: set[str]


_reads: dict[str, _Read] = {}
_written: set[str] = set()


def watch_reads() -> None:
    """Start afresh. Call it before a plugin is imported."""
    _install_hook()
    _reads.clear()
    _written.clear()


def files_read(sources: Collection[Path]) -> dict[Path, str]:
    """The files that code in these source files has read and not written, each with its stamp at the time."""
    readers = set(map(str, sources))
    packages = [source.parent for source in sources if is_installed(source.parent.parent)]
    found = {Path(name): read.stamp for name, read in list(_reads.items()) if read.readers & readers}
    return {
        path: stamp
        for path, stamp in found.items()
        if str(path) not in _written and path not in sources and not path.is_dir()
        if not is_installed(path) or any(map(path.is_relative_to, packages))
    }


def is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or "dist-packages" in path.parts


@cache
def _install_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "sqlite3.connect") or not isinstance(arguments[0], str | bytes | os.PathLike):
        return
    name = os.fsdecode(arguments[0])
    if event == "open" and arguments[2] & _WRITING:
        _written.add(name)
        return
    if "__pycache__" in name:
        if not name.endswith(f".{sys.implementation.cache_tag}.pyc"):
            return
        name = source_from_cache(name)
    if name.endswith(".py") and is_installed(Path(name)):
        return
    if name.startswith(_SYSTEM) and not is_installed(Path(name)):
        return
    if name not in _reads:
        _reads[name] = _Read(file_stamp(name), set())
    frame: FrameType | None = sys._getframe()
    while frame:
        _reads[name].readers.add(frame.f_code.co_filename)
        frame = frame.f_back
