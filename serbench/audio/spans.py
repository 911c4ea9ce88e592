"""Where a clip's sound is."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from serbench.audio.reading import read_audio
from serbench.audio.samples import as_clip


class Span(NamedTuple):
    """A file, or the stretch of it from `start` to `end` in seconds; one `channel` of it, or all mixed."""

    file: str
    start: float = 0.0
    end: float | None = None
    channel: int | None = None

    def __str__(self) -> str:
        words = [self.file]
        if self.start or self.end:
            words.append(f"from {self.start:g} s")
        if self.end:
            words.append(f"to {self.end:g} s")
        if self.channel is not None:
            words.append(f"(channel {self.channel})")
        return " ".join(words)

    def read(self) -> np.ndarray:
        return as_clip(read_audio(Path(self.file), self.start, self.end, self.channel))
