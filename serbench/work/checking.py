"""The task that decodes recordings once, to check them and to learn their content's digest."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from serbench.audio import ALL_SILENCE, NOT_FINITE, RATE, AudioError, duration, first_sound, read_clip
from serbench.cache.keys import digest


class Span(NamedTuple):
    """A file, or the stretch of it from `start` to `end` in seconds."""

    file: str
    start: float = 0.0
    end: float | None = None

    def read(self) -> np.ndarray:
        return read_clip(Path(self.file), self.start, self.end)


class Facts(NamedTuple):
    """`audio` is the digest of the decoded samples, so it is the same for a WAV and its FLAC."""

    audio: str = ""
    seconds: float = 0.0
    problem: str = ""


def clip_facts(span: Span) -> Facts:
    samples = span.read()
    return Facts(digest(samples), len(samples) / RATE)


def opening_facts(span: Span) -> Facts:
    """For noise and rooms, where a file may last hours: only its first sound is decoded."""
    seconds = duration(Path(span.file))
    samples = first_sound(Path(span.file), 0, seconds)
    if samples is None:
        raise AudioError(ALL_SILENCE)
    if not np.isfinite(samples).all():
        raise AudioError(NOT_FINITE)
    return Facts(digest(samples, seconds), seconds)


Probe = Callable[[Span], Facts]


@dataclass(frozen=True)
class CheckTask:
    probe: Probe
    spans: list[Span]

    @property
    def weight(self) -> float:
        return len(self.spans)

    def __call__(self) -> list[Facts]:
        return [self._facts(span) for span in self.spans]

    def _facts(self, span: Span) -> Facts:
        try:
            return self.probe(span)
        except AudioError as error:
            return Facts(problem=str(error))
