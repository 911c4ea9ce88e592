"""The task that decodes recordings once, to check them and to learn their content's digest."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from serbench.audio import RATE, AudioError, read_clip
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
    try:
        samples = span.read()
    except AudioError as error:
        return Facts(problem=str(error))
    return Facts(digest(samples), len(samples) / RATE)


@dataclass(frozen=True)
class CheckTask:
    spans: list[Span]

    @property
    def weight(self) -> float:
        return len(self.spans)

    def __call__(self) -> list[Facts]:
        return [clip_facts(span) for span in self.spans]
