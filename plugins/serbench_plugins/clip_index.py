"""Finding the clips that a list made elsewhere names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import serbench

if TYPE_CHECKING:
    import pandas as pd

CLIP_COLUMNS = ("utterance", "file", "file_name", "filename", "path")
TIME_COLUMNS = ("start", "end", "start_time", "end_time")
EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,3}$")
SLACK_SECONDS = 0.051  # lists round their times

Parts = tuple[str, ...]
"""A path's folders and stem."""


class Listed(NamedTuple):
    """A clip as a list of folds names it: an utterance or a file, and its times if it is a stretch of that file."""

    name: str
    start: float | None = None
    end: float | None = None

    def __str__(self) -> str:
        return self.name if self.start is None else f"{self.name} from {self.start:g} s"


def listed_in(row: serbench.Row, column: str) -> Listed:
    try:
        start, end = (serbench.read_time(row.get(f"{edge}_time", row.get(edge, ""))) for edge in ("start", "end"))
    except serbench.InputError as error:
        raise serbench.InputError(f"{row.where}: {error}") from None
    return Listed(row[column], start, end)


class ClipIndex:
    """A clip is found by its utterance id or its path, if one of the two names is the whole ending of the other."""

    def __init__(self, clips: "pd.DataFrame") -> None:
        self._utterances: dict[str, set[int]] = defaultdict(set)
        for row, utterance in enumerate(clips["utterance"]):
            self._utterances[utterance].add(row)
        self._times = list(zip(clips["start"], clips["end"], strict=True))
        self._files = [_parts(file) for file in clips["file"]]
        self._wholes: dict[Parts, set[int]] = defaultdict(set)
        self._endings: dict[Parts, set[int]] = defaultdict(set)
        for row, names in enumerate(zip(self._files, map(_parts, clips["utterance"]), strict=True)):
            for parts in names:
                self._wholes[parts].add(row)
                for ending in _endings(parts):
                    self._endings[ending].add(row)

    def likeness(self, listed: Sequence[Listed]) -> int:
        """How many of these have the name of some clip, in whichever folder."""
        return sum(_parts(clip.name)[-1:] in self._endings for clip in listed)

    def rows_of(self, listed: Sequence[Listed]) -> dict[Listed, int]:
        """Of those that are found. If none is, the two sides may have unpacked the corpus into different folders."""
        found = {clip: self._named(clip.name) for clip in listed}
        if not any(found.values()):
            found = self._under_other_folders(listed)
        rows = {}
        for clip, candidates in found.items():
            fitting = [row for row in candidates if self._has_times(row, clip, len(candidates))]
            if len(fitting) > 1:
                raise serbench.InputError(
                    f"'{clip}' fits {len(fitting)} clips. Give its id, a longer path, its corpus, or its start and end."
                )
            if fitting:
                rows[clip] = fitting[0]
        return rows

    def _named(self, name: str) -> set[int]:
        if name in self._utterances:
            return self._utterances[name]
        parts = _parts(name)
        return self._endings.get(parts) or next(filter(None, map(self._wholes.get, _endings(parts))), set())

    def _under_other_folders(self, listed: Sequence[Listed]) -> dict[Listed, set[int]]:
        """By the longest ending that they share. A bare file name counts only under the commonest pair of folders."""
        matches = {}
        for clip in listed:
            parts = _parts(clip.name)
            if ending := next((ending for ending in _endings(parts) if ending in self._endings), None):
                ours = self._files[min(self._endings[ending])]
                matches[clip] = ending, (parts[: -len(ending)], ours[: -len(ending)])
        uses = Counter(folders for _, folders in matches.values())
        usual = max(uses, key=uses.__getitem__, default=None)
        is_flat = all(len(ending) == 1 for ending, _ in matches.values())
        are_distinct = len({ending for ending, _ in matches.values()}) == len({clip.name for clip in matches})
        return {
            clip: self._endings[ending]
            for clip, (ending, folders) in matches.items()
            if len(ending) > 1 or folders == usual or (is_flat and are_distinct)
        }

    def _has_times(self, row: int, clip: Listed, candidates: int) -> bool:
        """A clip that runs to its file's end fits any end. A whole file fits any times, if it is the only candidate."""
        start, end = self._times[row]
        if clip.start is None or (candidates == 1 and not start and end != end):
            return True
        is_other_end = clip.end is not None and abs(end - clip.end) > SLACK_SECONDS
        return abs(start - clip.start) <= SLACK_SECONDS and not is_other_end


def _parts(name: str) -> Parts:
    plain = unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
    return tuple(part for part in EXTENSION.sub("", plain).split("/") if part != ".")


def _endings(parts: Parts) -> Iterator[Parts]:
    """Longest first."""
    return (parts[start:] for start in range(len(parts)))
