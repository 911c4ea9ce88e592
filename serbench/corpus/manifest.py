"""A corpus as a checked table, with a row per usable utterance."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.cache.keys import KEY, digest
from serbench.components.base import defines
from serbench.components.corpus import About, Clip, Corpus
from serbench.corpus.checks import check_audio
from serbench.corpus.files import LOSSY, find_audio, relative
from serbench.corpus.generated import generated_folder
from serbench.emotions import canonical_emotion
from serbench.errors import InputError, blaming, count, nearest
from serbench.registry import Choice
from serbench.session import Session
from serbench.work.checking import Facts, Span, clip_facts

COLUMNS = ("corpus", "utterance", "speaker", "emotion", "sex", "age", "file", "start", "end", "seconds", "audio")


class AbsentCorpus(InputError):
    """There is no corpus where it should be."""


@dataclass(frozen=True, eq=False)
class Manifest:
    """`clips` has `COLUMNS` and the loader's own, sorted by utterance. An unknown speaker is ""."""

    name: str
    about: About
    root: Path
    clips: pd.DataFrame
    spans: list[Span]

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


def load_manifest(session: Session, choice: Choice[Corpus]) -> Manifest:
    """Scan, decode and check. Unusable recordings go to the session's problems, or are left out and listed."""
    corpus, name = choice.component, choice.label
    with blaming(name):
        if defines(corpus, "generate"):
            corpus = corpus.model_copy(update={"path": generated_folder(session, corpus)})
        files = find_audio(corpus.path)
        clips = list(corpus.find_clips(files)) if corpus.path.exists() else []
        by_utterance: dict[str, list[Clip]] = defaultdict(list)
        for clip in clips:
            by_utterance[str(clip.labels.utterance or clip.path.stem)].append(clip)
    root = corpus.path
    if not clips:
        raise AbsentCorpus(_absence(name, corpus, files))

    for file in sorted(set(files) - {clip.path for clip in clips}):
        session.notices.leave_out(name, relative(file, root), f"is not part of {choice.spec.name}, going by its name")
    if corpus.about.clips not in (None, len(by_utterance)):
        session.notices.note(
            f"{name}: found {count(len(by_utterance), 'clip')}; the corpus has {corpus.about.clips:,}."
        )
    if repeats := len(clips) - len(by_utterance):
        session.notices.note(f"{name}: {count(repeats, 'file')} repeat an utterance. Each utterance is used once.")

    usable = dict(_usable(session, name, root, by_utterance))
    kept = sorted(_without_two_speakers(session, name, root, usable))
    if not kept:
        raise InputError(f"{name}: none of the recordings in {root} can be used")
    table = pd.DataFrame([_row(name, root, utterance, *usable[utterance]) for utterance in kept])
    table["emotion"] = _one_case(table["emotion"])
    table["age"] = pd.to_numeric(table["age"], errors="coerce")
    return Manifest(name, corpus.about, root, table, [_span(usable[utterance][0]) for utterance in kept])


def _absence(name: str, corpus: Corpus, files: list[Path]) -> str:
    root = corpus.path
    if files:
        found = f"none of the {count(len(files), 'audio file')} in {root} is named as its clips are ({files[0].name})."
    elif root.exists():
        found = f"{root} holds no audio."
    else:
        found = f"there is no {root}."
        guess = nearest(root.name, (path.name for path in root.parent.glob("[!.]*")), cutoff=0.75)
        found += f" {guess}" if guess.endswith("?") else ""
    about = corpus.about
    remedy = about.how_to_get or (f"Get it from {about.url} and put it there." if about.url else "Put it there.")
    return f"{name} is absent: {found} {remedy}"


def _usable(
    session: Session, name: str, root: Path, by_utterance: dict[str, list[Clip]]
) -> Iterator[tuple[str, tuple[Clip, Facts]]]:
    """One sound file for each utterance. Of several, the lossless ones are preferred, and they must agree."""
    candidates = {}
    for utterance, clips in by_utterance.items():
        if defect := clips[0].labels.defect:
            session.notices.leave_out(name, utterance, defect)
        else:
            candidates[utterance] = [clip for clip in clips if clip.path.suffix.lower() not in LOSSY] or clips
    spans = [_span(clip) for clips in candidates.values() for clip in clips]
    facts = iter(check_audio(session, clip_facts, name, root, spans))
    for utterance, clips in candidates.items():
        checked = [(clip, next(facts)) for clip in clips]
        sound = [(clip, found) for clip, found in checked if not found.problem]
        for clip, found in checked:
            if found.problem:
                session.bad_audio(name, _item(clip, root), f"{clip.path}{_stretch(clip)}", found.problem)
        for clip, found in sound[1:]:
            first, first_found = sound[0]
            if (found.audio, *_identity(clip)) != (first_found.audio, *_identity(first)):
                session.problems.add(
                    f"{name}: {_item(first, root)} and {_item(clip, root)} are both the utterance '{utterance}', but"
                    f" differ in {'audio' if found.audio != first_found.audio else 'labels'}. Remove one."
                )
        if sound:
            yield utterance, sound[0]


def _without_two_speakers(
    session: Session, name: str, root: Path, usable: dict[str, tuple[Clip, Facts]]
) -> Iterator[str]:
    """Identical audio under two speakers has at least one wrong label, and would cross a speaker-independent fold."""
    by_audio: dict[str, list[str]] = defaultdict(list)
    for utterance, (_, facts) in usable.items():
        by_audio[facts.audio].append(utterance)
    twins = []
    for utterances in by_audio.values():
        if len({_identity(usable[utterance][0])[0] for utterance in utterances}) == 1:
            twins += [" = ".join(utterances)] if len(utterances) > 1 else []
            yield from utterances
            continue
        for utterance in utterances:
            other = next(other for other in utterances if other != utterance)
            reason = f"is identical audio under two speakers (see {other})"
            session.notices.leave_out(name, _item(usable[utterance][0], root), reason)
    if twins:
        listed = "; ".join(twins[:3]) + (f"; and {len(twins) - 3:,} more" if len(twins) > 3 else "")
        session.notices.note(f"{name}: identical recordings stay on the same side of every fold: {listed}.")


def _identity(clip: Clip) -> tuple[str, str]:
    speaker = clip.labels.speaker
    return "" if speaker is None else str(speaker).strip(), canonical_emotion(str(clip.labels.emotion))


def _row(name: str, root: Path, utterance: str, clip: Clip, facts: Facts) -> dict[str, object]:
    labels = clip.labels
    values = (name, utterance, *_identity(clip), labels.sex or "", labels.age, relative(clip.path, root))
    row = dict(zip(COLUMNS, (*values, clip.start, clip.end, facts.seconds, facts.audio), strict=True))
    return row | {f"{column}_" if column in COLUMNS else column: value for column, value in labels.extra.items()}


def _one_case(emotions: pd.Series) -> pd.Series:
    """`Tense` and `tense` in one corpus are one label."""
    folded = emotions.str.lower()
    return emotions.where(emotions.groupby(folded).transform("nunique") == 1, folded)


def _span(clip: Clip) -> Span:
    return Span(str(clip.path), clip.start, clip.end)


def _item(clip: Clip, root: Path) -> str:
    return relative(clip.path, root) + _stretch(clip)


def _stretch(clip: Clip) -> str:
    return f" from {clip.start:g} s" * bool(clip.start or clip.end) + (f" to {clip.end:g} s" if clip.end else "")
