"""A corpus whose layout is not known: read from a table or from folders, with emotion words of its own."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from serbench import Clip, Corpus, canonical_emotion, is_known_emotion
from serbench_corpora.folders import Pattern, match_clips
from serbench_corpora.table import Columns, Encoding, Table, tables_in

PATTERNS = ("{speaker}/{emotion}/*", "{emotion}/{speaker}/*")
HOW_TO_ARRANGE = "Put it there in folders by speaker and emotion, or with a CSV of file, emotion and speaker."


class UnknownLayout(Corpus):
    words: ClassVar[Mapping[str, str]] = {}
    """Emotion words beyond the vocabulary, in lower case and without accents."""

    pattern: Pattern | None = Field(None, description="As for folders. Default: speaker and emotion, in either order.")
    columns: Columns = Field({}, description="As for table.")
    encoding: Encoding = None

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        if not self.pattern and len(tables := tables_in(self.path)) == 1:
            clips = Table.model_validate({"columns": self.columns, "encoding": self.encoding}).read_clips(tables[0])
            return [self._translated(clip) for clip in clips]
        if self.pattern:
            return [self._translated(clip) for clip in match_clips(files, self.path, self.pattern)]
        readings = [[self._by_folders(clip) for clip in match_clips(files, self.path, pattern)] for pattern in PATTERNS]
        known = [sum(is_known_emotion(clip.labels.emotion) for clip in clips) for clips in readings]
        return readings[known.index(max(known))] if max(known) else []

    def _translated(self, clip: Clip) -> Clip:
        word = unicodedata.normalize("NFD", clip.labels.emotion.casefold()).encode("ascii", "ignore").decode()
        emotion = self.words.get(word) or canonical_emotion(clip.labels.emotion)
        return replace(clip, labels=replace(clip.labels, emotion=emotion))

    def _by_folders(self, clip: Clip) -> Clip:
        """With an id that is the same in either order of folders and in any format."""
        labels = self._translated(clip).labels
        return replace(clip, labels=replace(labels, utterance=f"{labels.speaker}/{labels.emotion}/{clip.path.stem}"))
