"""A corpus loader: its facts, and what each file's name says. The engine walks, decodes and checks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from serbench.components.base import Component


@dataclass(frozen=True)
class Download:
    """An archive that `serbench fetch` may get. `checksum` is as pooch takes it: `md5:...` or `sha256:...`."""

    url: str
    checksum: str
    size: int


@dataclass(frozen=True)
class About:
    """The facts of a corpus. `clips` is the size of the whole corpus; any other count is reported.

    `ranges` has each rating's value at the low end of its scale and at the high end.
    """

    language: str = ""
    clips: int | None = None
    licence: str = ""
    url: str = ""
    citation: str = ""
    how_to_get: str = ""
    download: Download | None = None
    synthetic: bool = False
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def remedy(self) -> str:
        """What to do when it is absent, following a sentence that says where it should be."""
        return self.how_to_get or (
            f"Get it from {self.url} and put it there." if self.url else "Put it there, or set `path`."
        )


@dataclass(frozen=True)
class Labels:
    """What is known of one utterance.

    `utterance` defaults to the file's stem. `speaker` is None if unknown, which rules out speaker-independent splits.
    `sex` is `female`, `male` or the corpus's own word. `extra` adds manifest columns, such as ratings and the counts
    `votes_<emotion>`. A `defect` is the reason to leave the utterance out. One whose `emotion` is "" serves other
    targets only, and `no_emotion` may say why.
    """

    speaker: str | None
    emotion: str
    utterance: str | None = None
    sex: str | None = None
    age: int | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    defect: str | None = None
    no_emotion: str = "has no emotion"

    def but(self, **changes: Any) -> "Labels":
        """A copy with these fields changed. Any other name sets a column of `extra`, or with None removes it."""
        extra = {**self.extra, **{name: value for name, value in changes.items() if name not in vars(self)}}
        fields = {name: value for name, value in changes.items() if name in vars(self)}
        return replace(self, **fields, extra={name: value for name, value in extra.items() if value is not None})


@dataclass(frozen=True)
class Clip:
    """A labelled file, or the stretch of it from `start` to `end` in seconds.

    A file that holds several `sentences` is cut at its pauses, into that many utterances if it has pauses enough.
    `channel` counts from 0; by default the channels are mixed.
    """

    path: Path
    labels: Labels
    start: float = 0.0
    end: float | None = None
    sentences: int = 1
    channel: int | None = None


class Corpus(Component):
    """Subclass this, set `about`, and write `describe`."""

    about: ClassVar[About] = About()

    path: Path = Field(Path(), description="Where the corpus is. Default: its name, in the data folder.")
    name: str | None = Field(None, min_length=1, description="What to call it in results.")
    optional: bool = Field(False, description="Skip it if it is absent.")

    def describe(self, path: Path) -> Labels | None:
        """The labels of one audio file, or None if the file is no part of this corpus."""
        raise NotImplementedError(f"{type(self).__name__} must define describe() or find_clips()")

    def find_clips(self, files: Sequence[Path]) -> Iterable[Clip]:
        """Every utterance, given the audio files under `path`. Override it if labels come from a table."""
        return (Clip(path, labels) for path in files if (labels := self.describe(path)))

    def population(self, labels: Labels) -> str | None:
        """Whom a clip's speaker id is drawn from. By default, one id is one person wherever this loader finds it.

        Override it if the loader reads several corpora: return the corpus's name, or None if it could be any.
        """
        return ""

    def rating_ranges(self) -> Mapping[str, tuple[float, float]]:
        """Override it if they depend on the options."""
        return self.about.ranges

    def generate(self, folder: Path) -> None:
        """Opt in: write the corpus's audio files into `folder`, which the engine keeps in its cache."""
        raise NotImplementedError

    def members(self) -> Sequence["Corpus"]:
        """Opt in: be the union of other corpora, with no files of its own."""
        raise NotImplementedError

    def check(self) -> None:
        """An absent corpus is not a fault in itself: it may be optional."""

    def cache_identity(self) -> dict[str, Any]:
        return {option: value for option, value in self if option not in Corpus.model_fields}
