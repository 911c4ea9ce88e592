"""A corpus as a checked table, with a row per usable utterance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from serbench.audio.spans import Span
from serbench.components.corpus import About
from serbench.execution.cache.digests import KEY, digest
from serbench.spelling import corpus_key

COLUMNS = (
    "corpus", "utterance", "speaker", "emotion", "sex", "age", "file", "start", "end",
    "seconds", "rate", "channels", "clipped", "rms_db", "audio",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Manifest:
    """`clips` has `COLUMNS` and the loader's own, sorted by utterance. An unknown speaker, emotion or sex is "".

    `found` counts the utterances before any was left out. `sketches` and `populations` have an entry for each clip.
    `no_emotion` says, by utterance, why a clip has none. `disputed` has, by column, an utterance that is listed twice
    with different values in it.
    """

    name: str
    about: About
    clips: pd.DataFrame
    spans: list[Span]
    found: int
    sketches: Sequence[str] = ()
    populations: Sequence[str | None] = ()
    no_emotion: Mapping[str, str] = field(default_factory=dict)
    disputed: Mapping[str, str] = field(default_factory=dict)
    loader: str = ""

    def goes_by(self, name: str) -> bool:
        """Whether this is its name or its loader's, in any case and with any punctuation."""
        return corpus_key(name) in (corpus_key(self.name), corpus_key(self.loader))

    @cached_property
    def audio(self) -> np.ndarray:
        """The digest of each clip's samples."""
        return np.array(self.clips["audio"].tolist(), KEY)

    @cached_property
    def seconds(self) -> list[float]:
        return self.clips["seconds"].tolist()

    @cached_property
    def _utterances(self) -> list[str]:
        return self.clips["utterance"].tolist()

    def name_of(self, row: int) -> str:
        """A recording, for a message."""
        return f"{self._utterances[row]} of {self.name}"

    @property
    def fingerprint(self) -> str:
        """Of the clips that have an emotion."""
        has_emotion = (self.clips["emotion"] != "").to_numpy()
        labels = (self.clips[column][has_emotion].tolist() for column in ("utterance", "speaker", "emotion"))
        return digest(self.audio[has_emotion], *labels)

    def fingerprint_of(self, columns: Sequence[str]) -> str:
        """Of all the clips, with their values in these columns."""
        labels = (list(map(str, self.clips[column])) for column in ("utterance", "speaker", *columns))
        return digest(self.audio, *labels)
