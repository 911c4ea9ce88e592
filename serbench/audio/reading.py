"""Reading any recording, by its content and whatever its name.

libsndfile reads the plain formats, for which it is several times the faster. FFmpeg reads the rest.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np

from serbench.audio.plain import open_plain
from serbench.audio.samples import AudioError, Decoded, is_silent

_PROBE_SECONDS = 2
_MP3 = re.compile(rb"ID3|\xff[\xe0-\xfd]")  # libsndfile would guess its length, and complain of every seek


class Reader(Protocol):
    """An open recording. Times are in seconds."""

    def duration(self) -> float: ...

    def decode(self, start: float, end: float | None) -> Decoded: ...


def decode(path: Path, start: float = 0.0, end: float | None = None) -> Decoded:
    with _opened(path) as reader:
        return reader.decode(start, end)


def read_audio(path: Path, start: float = 0.0, end: float | None = None, channel: int | None = None) -> np.ndarray:
    """The samples from `start` to `end` (seconds) as mono float32 at 16 kHz: of one `channel`, or of all mixed."""
    return decode(path, start, end).only(channel).mono()


def duration(path: Path) -> float:
    """In seconds."""
    with _opened(path) as reader:
        return reader.duration()


def first_sound(path: Path, start: float, end: float) -> np.ndarray | None:
    """The first stretch between `start` and `end` that is not silent, if any. No more is decoded than it takes."""
    for opening in np.arange(start, end, _PROBE_SECONDS):
        if not is_silent(samples := read_audio(path, opening, min(opening + _PROBE_SECONDS, end))):
            return samples
    return None


@contextmanager
def _opened(path: Path) -> Iterator[Reader]:
    try:
        file = open(path, "rb", buffering=0)  # noqa: PTH123, SIM115
        opening = file.read(32)
    except (OSError, ValueError) as error:
        raise AudioError(f"cannot be opened ({getattr(error, 'strerror', error)})") from None
    with file:
        if not opening:
            raise AudioError("is empty: the file has no bytes")
        if opening.startswith(b"version https://git-lfs"):
            raise AudioError("is a Git LFS pointer, not audio; install git-lfs and run `git lfs pull` in a clone")
        if not _MP3.match(opening):
            with open_plain(file) as reader:
                if reader:
                    yield reader
                    return
    from serbench.audio.media import open_media

    with open_media(path) as media:
        yield media
