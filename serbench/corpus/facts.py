"""The job that decodes recordings once, to check them and to learn their content's digest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from serbench.audio.pauses import sounding_stretches
from serbench.audio.reading import decode, duration, first_sound
from serbench.audio.samples import ALL_SILENCE, NOT_FINITE, RATE, AudioError, as_clip
from serbench.audio.spans import Span
from serbench.corpus.copies.sketch import Sketch
from serbench.execution.cache.digests import digest

FULL_SCALE = 0.999
END_SLACK_SECONDS = 0.5  # annotations are rounded


class Facts(NamedTuple):
    """`audio` is the digest of the decoded samples, so it is the same for a WAV and its FLAC."""

    audio: str = ""
    seconds: float = 0.0
    problem: str = ""
    rate: int = 0
    channels: int = 0
    clipped: bool = False
    rms_db: float = 0.0
    sketch: str = ""
    stretches: Sequence[tuple[float, float]] = ()


def clip_facts(span: Span) -> Facts:
    facts, samples = _decoded(span)
    return facts._replace(sketch=Sketch.of(samples).as_text())


def lone_clip_facts(span: Span) -> Facts:
    """For a recording outside any corpus, whose copies do not matter."""
    return _decoded(span)[0]


def _decoded(span: Span) -> tuple[Facts, np.ndarray]:
    decoded = decode(Path(span.file), span.start, span.end).only(span.channel)
    if span.end is not None and len(decoded.channels) / decoded.rate < span.end - span.start - END_SLACK_SECONDS:
        raise AudioError(f"runs past the end of the file at {duration(Path(span.file)):.2f} s; times are in seconds")
    samples = as_clip(decoded.mono())
    # One sample at full scale is only a normalised peak. Three in a row are a flattened one.
    full = np.abs(decoded.channels) >= FULL_SCALE
    clipped = bool((full[2:] & full[1:-1] & full[:-2]).any())
    rms_db = round(10 * float(np.log10(np.square(samples, dtype=float).mean())), 2)
    seconds, channels = len(samples) / RATE, decoded.channels.shape[1]
    return Facts(digest(samples), seconds, "", decoded.rate, channels, clipped, rms_db), samples


def pause_facts(span: Span) -> Facts:
    return Facts(stretches=sounding_stretches(span.read()))


def opening_facts(span: Span) -> Facts:
    """For noise and rooms, where a file may last hours: only its first sound is decoded."""
    seconds = duration(Path(span.file))
    samples = first_sound(Path(span.file), 0, seconds)
    if samples is None:
        raise AudioError(ALL_SILENCE)
    if not np.isfinite(samples).all():
        raise AudioError(NOT_FINITE)
    return Facts(digest(samples, seconds), seconds)


Check = Callable[[Span], Facts]


@dataclass(frozen=True)
class CheckJob:
    check: Check
    spans: list[Span]

    @property
    def weight(self) -> float:
        return len(self.spans)

    def __call__(self) -> list[Facts]:
        return [self._facts(span) for span in self.spans]

    def _facts(self, span: Span) -> Facts:
        try:
            return self.check(span)
        except AudioError as error:
            return Facts(problem=str(error))
