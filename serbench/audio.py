"""The one audio reader. Its contract: mono float32 at 16 kHz, full scale at ±1."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from serbench.errors import summary

RATE = 16_000
SHORTEST_SAMPLES = 400  # one 25 ms frame
LONGEST_SECONDS = 600
MOST_VALUES = 120_000_000  # ten minutes of stereo at 96 kHz
ALL_SILENCE = "is all silence"
NOT_FINITE = "holds samples that are not finite (NaN or infinity)"
_PROBE_SECONDS = 2
_NO_LENGTH = 2**62
_DATA_SIZES = re.compile(r"^data : (\d+) \(should be (\d+)\)", re.MULTILINE)  # as libsndfile logs a WAV's header
_STREAMED_BYTES = 2**31 - 2**16  # a recorder that cannot know the size writes one of about this or more


class AudioError(ValueError):
    """A recording that cannot be used. The message completes a sentence that starts with the file's name."""


class Decoded(NamedTuple):
    """Audio as its file has it: (samples, channels) float32."""

    channels: np.ndarray
    rate: int

    def mono(self) -> np.ndarray:
        """As the contract has it."""
        samples = self.channels[:, 0] if self.channels.shape[1] == 1 else self.channels.mean(axis=1)
        if self.rate == RATE:
            return samples
        if is_silent(samples):  # resampling would put a ripple on the edges of a constant signal
            return np.zeros(round(len(samples) * RATE / self.rate), np.float32)
        import soxr

        return soxr.resample(samples, self.rate, RATE)


def decode(path: Path, start: float = 0.0, end: float | None = None) -> Decoded:
    with _opened(path) as file:
        rate = file.samplerate
        if file.frames >= _NO_LENGTH:
            raise AudioError("has no length in its header, as when an encoder writes to a pipe; encode it again")
        if (sizes := _DATA_SIZES.search(file.extra_info)) and 1.05 * int(sizes[2]) < int(sizes[1]) < _STREAMED_BYTES:
            raise AudioError(f"is cut short: it has {int(sizes[2]):,} of its {int(sizes[1]):,} bytes of sound")
        first = min(round(start * rate), file.frames)
        last = file.frames if end is None else min(round(end * rate), file.frames)
        if last - first > LONGEST_SECONDS * rate:
            raise AudioError(f"lasts over {LONGEST_SECONDS} s, the limit for a clip; cut it into utterances")
        if (last - first) * file.channels > MOST_VALUES:
            raise AudioError(
                f"has over {MOST_VALUES:,} samples in its channels, the limit for a clip; cut it or mix it down"
            )
        if first:
            file.seek(first)
        return Decoded(file.read(max(last - first, 0), dtype="float32", always_2d=True), rate)


def read_audio(path: Path, start: float = 0.0, end: float | None = None) -> np.ndarray:
    """The samples from `start` to `end` (seconds) as mono float32 at 16 kHz. Only that stretch is decoded."""
    return decode(path, start, end).mono()


def as_clip(samples: np.ndarray) -> np.ndarray:
    """The samples, if they make an utterance: finite, not silent, and at least one frame long."""
    if not len(samples):
        raise AudioError("is empty: it holds no samples")
    if not np.isfinite(samples).all():
        raise AudioError(NOT_FINITE)
    if len(samples) < SHORTEST_SAMPLES:
        raise AudioError(f"is too short: {1000 * len(samples) / RATE:.1f} ms, and one frame takes 25 ms")
    if is_silent(samples):
        raise AudioError(ALL_SILENCE)
    return samples


def duration(path: Path) -> float:
    """In seconds, from the file's header."""
    with _opened(path) as file:
        return file.frames / file.samplerate


def first_sound(path: Path, start: float, end: float) -> np.ndarray | None:
    """The first stretch between `start` and `end` that is not silent, if any. No more is decoded than it takes."""
    for opening in np.arange(start, end, _PROBE_SECONDS):
        if not is_silent(samples := read_audio(path, opening, min(opening + _PROBE_SECONDS, end))):
            return samples
    return None


def is_silent(samples: np.ndarray) -> bool:
    """Whether the signal never changes. A constant offset makes no sound."""
    return not len(samples) or bool(samples.min() == samples.max())


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import soundfile

    try:
        with soundfile.SoundFile(os.fsencode(path) if os.name == "posix" else path) as file:
            yield file
    except (soundfile.SoundFileError, OSError) as error:
        raise AudioError(_why_unreadable(path, error)) from error


def _why_unreadable(path: Path, error: Exception) -> str:
    try:
        with path.open("rb") as file:
            opening = file.read(64)
    except OSError as denied:
        return f"cannot be opened ({denied.strerror})"
    if not opening:
        return "is empty: the file has no bytes"
    if opening.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer, not audio; install git-lfs and run `git lfs pull` in a clone"
    reason = getattr(error, "error_string", None) or summary(error)
    return f"is unreadable ({reason.rstrip('.')}); replace it, or convert it to WAV or FLAC"
