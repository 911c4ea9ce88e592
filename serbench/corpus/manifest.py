"""A corpus as a checked table, with a row per usable utterance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from serbench.cache.digests import KEY, digest
from serbench.components.corpus import About, Clip, Corpus
from serbench.corpus.checks import check_audio
from serbench.corpus.files import format_rank, relative
from serbench.corpus.scanning import Scan, scan
from serbench.emotions import canonical_emotion
from serbench.errors import blaming
from serbench.session import Session
from serbench.spelling import is_missing, spelt_alike
from serbench.work.checking import Facts, Span, clip_facts

COLUMNS = (
    "corpus", "utterance", "speaker", "emotion", "sex", "age", "file", "start", "end",
    "seconds", "rate", "channels", "clipped", "audio",
)  # fmt: skip
MOST_NAMED = 10


@dataclass(frozen=True, eq=False)
class Manifest:
    """`clips` has `COLUMNS` and the loader's own, sorted by utterance. An unknown speaker or sex is "".

    `found` counts the utterances before any was left out. `sketches` and `populations` have an entry for each clip.
    """

    name: str
    about: About
    clips: pd.DataFrame
    spans: list[Span]
    found: int
    sketches: Sequence[str] = ()
    populations: Sequence[str | None] = ()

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
        return digest(self.audio, *(self.clips[column].tolist() for column in ("utterance", "speaker", "emotion")))


def load_manifest(session: Session, name: str, corpus: Corpus) -> Manifest:
    """Scan, decode and check. Unusable recordings go to the session's problems, or are left out and listed."""
    found = scan(session, name, corpus)
    usable = sorted(_usable(session, name, found), key=lambda row: row[0])
    rows = [
        (name, utterance, *_identity(clip), clip.labels.sex or "", clip.labels.age, relative(span.file, found.root),
         span.start, span.end, facts.seconds, facts.rate, facts.channels, facts.clipped, facts.audio)
        for utterance, clip, span, facts in usable
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"end": float})
    extra = pd.DataFrame([clip.labels.extra for _, clip, _, _ in usable], index=table.index)
    for column in set(extra) & {*COLUMNS, "member"}:
        extra = extra.rename(
            columns={column: next(f"{column}{'_' * n}" for n in count(1) if f"{column}{'_' * n}" not in extra)}
        )
    extra = extra.astype({column: "string" for column in extra if extra[column].dtype == object})
    table = pd.concat([table, extra], axis=1).assign(age=pd.to_numeric(table["age"], errors="coerce"))
    if usable:
        table = table.assign(emotion=_one_case(table["emotion"]), speaker=_one_case(table["speaker"]))
        table["sex"] = _one_sex(session, name, table)
        _refuse_two_spellings(session, name, table)
    spans, sketches = [span for _, _, span, _ in usable], [facts.sketch for _, _, _, facts in usable]
    with blaming(name):
        populations = [_population(corpus, clip) for _, clip, _, _ in usable]
    return Manifest(name, corpus.about, table, spans, found.found, sketches, populations)


def _population(corpus: Corpus, clip: Clip) -> str | None:
    population = corpus.population(clip.labels)
    return None if population is None else f"{type(corpus).__module__}.{type(corpus).__qualname__} {population}"


def _usable(session: Session, name: str, found: Scan) -> Iterator[tuple[str, Clip, Span, Facts]]:
    """One sound file for each utterance. Of several, the lossless ones are preferred, and they must agree."""
    candidates = {}
    for utterance, clips in found.copies.items():
        ranks = [format_rank(clip.path) for clip in clips] if len(clips) > 1 else [0]
        preferred = [clip for clip, rank in zip(clips, ranks, strict=True) if rank == min(ranks)]
        candidates[utterance] = [(clip, Span(str(clip.path), clip.start, clip.end, clip.channel)) for clip in preferred]
    spans = [span for copies in candidates.values() for _, span in copies]
    checked = iter(check_audio(session, clip_facts, name, found.root, spans))
    for utterance, copies in candidates.items():
        first = None
        for (clip, span), facts in zip(copies, checked, strict=False):
            if facts.problem:
                session.bad_audio(name, relative(str(span), found.root), str(span), facts.problem)
            elif first is None:
                yield (first := (utterance, clip, span, facts))
            elif difference := _difference(clip, facts, first[1], first[3]):
                both = " and ".join(dict.fromkeys(relative(str(own), found.root) for own in (first[2], span)))
                session.problems.add(f"{name}: the utterance '{utterance}' has {difference}, in {both}. Remove one.")


def _difference(clip: Clip, facts: Facts, other: Clip, other_facts: Facts) -> str:
    for ours, theirs in zip(_identity(clip), _identity(other), strict=True):
        if ours.casefold() != theirs.casefold():
            return f"two labels, '{theirs}' and '{ours}'"
    return "two different recordings" if facts.audio != other_facts.audio else ""


def _identity(clip: Clip) -> tuple[str, str]:
    """Its speaker and emotion. Clips of an unknown speaker must not pass for one more person."""
    speaker = str(clip.labels.speaker).strip()
    is_unknown = is_missing(speaker) or speaker.casefold() == "none"
    return "" if is_unknown else speaker, canonical_emotion(str(clip.labels.emotion))


def _one_case(labels: pd.Series) -> pd.Series:
    """`Anna` and `anna` in one corpus are one label, spelt in the commoner way."""
    usual: dict[str, str] = {}
    for label, _ in sorted(labels.value_counts().items(), key=lambda use: (use[1], use[0])):
        usual[label.casefold()] = label
    return labels.map({label: usual[label.casefold()] for label in labels.unique()})


def _one_sex(session: Session, name: str, clips: pd.DataFrame) -> list[str]:
    """A speaker's sex need only be given once, and cannot be given two ways."""
    told = clips.loc[(clips["speaker"] != "") & (clips["sex"] != ""), ["speaker", "sex"]].drop_duplicates()
    for speaker, sexes in told[told.duplicated("speaker", keep=False)].groupby("speaker")["sex"]:
        session.problems.add(
            f"{name}: speaker {speaker} is both {' and '.join(sexes)}. Correct the sex, or the speaker."
        )
    known = dict(told.to_numpy().tolist())
    return [
        known.get(speaker, sex) for speaker, sex in zip(clips["speaker"].tolist(), clips["sex"].tolist(), strict=True)
    ]


def _refuse_two_spellings(session: Session, name: str, clips: pd.DataFrame) -> None:
    """`03` and `3` would be on both sides of a fold, unless their sexes show that they are two people."""
    sex = dict(zip(clips["speaker"].tolist(), clips["sex"].tolist(), strict=True))
    groups = [group for group in spelt_alike(sex.keys() - {""}) if len({sex[own] for own in group} - {""}) < len(group)]
    if groups:
        listed = [" and ".join(f"'{speaker}'" for speaker in group) for group in groups[:MOST_NAMED]]
        if len(groups) > MOST_NAMED:
            listed.append(f"{len(groups) - MOST_NAMED:,} more")
        session.problems.add(
            f"{name}: these speakers look like one person spelt in two ways: {'; '.join(listed)}. Write each person's"
            " id in one way (a spreadsheet drops leading zeros), or give different people plainly different ids."
        )
