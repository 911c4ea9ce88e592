"""What loaders of public corpora share: labels from a file's name, and tables that lie somewhere among the audio."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from serbench.components.corpus import Clip, Corpus, Labels
from serbench.corpus.files import find_files
from serbench.emotions import canonical_emotion
from serbench.errors import InputError
from serbench.tables.people import sex_of
from serbench.tables.reading import Row, read_table


class NamedCorpus(Corpus):
    """A corpus whose paths give its labels. Subclass this, and set `about`, `pattern` and perhaps `codes`."""

    pattern: ClassVar[str]
    """A regular expression for the end of a path, less its suffix, in any case.

    Its groups `speaker`, `emotion` and `sex` are those labels, and each other named group is a column.
    """
    codes: ClassVar[Mapping[str, str]] = {}
    """Emotions by their code in lower case, for those that are no word of the vocabulary."""
    utterance: ClassVar[str] = "{stem}"
    """A clip's id, from its groups, its emotion and its file's `stem`."""

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(rf"(?:^|/)(?:{self.pattern})$", re.IGNORECASE)

    def describe(self, path: Path) -> Labels | None:
        name = unicodedata.normalize("NFC", path.as_posix().removesuffix(path.suffix))
        if not (found := self._regex.search(name)):
            return None
        fields = {group: text for group, text in found.groupdict().items() if text}
        code = fields["emotion"].casefold()
        fields["emotion"] = self.codes.get(code) or canonical_emotion(code)
        utterance = self.utterance.format_map(defaultdict(str, fields, stem=name.rpartition("/")[2]))
        speaker, emotion, sex = fields.pop("speaker", None), fields.pop("emotion"), sex_of(fields.pop("sex", ""))
        return self.amended(Labels(speaker, emotion, utterance, sex, extra=fields))

    def amended(self, labels: Labels) -> Labels | None:
        """Opt in: what the name alone does not say, or says wrongly. `Labels.but` makes a changed copy."""
        return labels


def labels_table(
    root: Path,
    pattern: str,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    *,
    is_needed: bool = True,
) -> list[Row]:
    """The rows of the table under `root` whose name fits a pattern such as `labels_*.csv`. Of several, the highest."""
    if files := find_files(root, pattern):
        return read_table(min(files, key=lambda file: len(file.parts)), required, optional)
    if is_needed:
        raise InputError(f"{root} has no {pattern}, which holds its labels. Keep that file with the audio.")
    return []


def by_stem(rows: Iterable[Row], column: str) -> dict[str, Row]:
    """By the name of the file in this column, less its folders and its suffix, in lower case."""
    return {stem_of(row[column]): row for row in rows}


def stem_of(file: str | Path) -> str:
    """As `by_stem` has it."""
    name = str(file).replace("\\", "/").rpartition("/")[2]
    return unicodedata.normalize("NFC", re.sub(r"\.[a-z][a-z0-9]{1,3}$", "", name.casefold()))


def with_usual_sex(clips: Iterable[Clip]) -> list[Clip]:
    """For a corpus that gives a few speakers under both sexes: each gets the commoner, or none if they tie."""
    clips, told = list(clips), defaultdict[str | None, Counter[str | None]](Counter)
    for clip in clips:
        if clip.labels.speaker and clip.labels.sex:
            told[clip.labels.speaker][clip.labels.sex] += 1
    usual = {}
    for speaker, sexes in told.items():
        (sex, most), *others = sexes.most_common(2)
        if others:
            usual[speaker] = sex if most > others[0][1] else None
    return [
        replace(clip, labels=clip.labels.but(sex=usual[clip.labels.speaker])) if clip.labels.speaker in usual else clip
        for clip in clips
    ]
