"""Asking a loader for its utterances."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from serbench.audio.pauses import sentences
from serbench.audio.spans import Span
from serbench.components.base import defines
from serbench.components.corpus import Clip, Corpus
from serbench.corpus.checks import check_audio
from serbench.corpus.facts import pause_facts
from serbench.corpus.files import audio_files, relative
from serbench.corpus.generated import generated_folder
from serbench.errors import InputError, blaming, count, nearest
from serbench.execution.session import Session


class AbsentCorpus(InputError):
    """There is no corpus where it should be."""


@dataclass(frozen=True)
class Scan:
    """The folder that file names are given from, every copy of each sound utterance, and the count with defects."""

    root: Path
    copies: dict[str, list[Clip]]
    found: int


def scan(session: Session, name: str, corpus: Corpus) -> Scan:
    with blaming(name):
        if defines(corpus, "generate"):
            corpus = corpus.model_copy(update={"path": generated_folder(session, corpus)})
        visible, hidden = audio_files(corpus.path)
        files = [file for file in visible if _has_a_name(session, name, file)]
        clips = list(corpus.find_clips(files)) if corpus.path.exists() else []
        root = corpus.path if corpus.path.is_dir() else corpus.path.parent
        copies: dict[str, list[Clip]] = defaultdict(list)
        defects = {}
        for clip in _cut(session, name, root, clips):
            if clip.labels.defect:
                defects[_utterance(clip)] = clip.labels.defect
            else:
                copies[_utterance(clip)].append(clip)
    if not clips:
        raise AbsentCorpus(_absence(name, corpus, files))

    for file in sorted(set(map(str, files)) - {str(clip.path) for clip in clips}):
        session.notices.leave_out(name, relative(file, root), "is not named or listed as one of the corpus's clips")
    for file in sorted(set(map(str, hidden)) - {str(clip.path) for clip in clips}):
        session.notices.leave_out(name, os.fsencode(relative(file, root)).decode(errors="replace"), "is hidden")
    for utterance, defect in sorted(defects.items()):
        session.notices.leave_out(name, utterance, defect)
    found = len(copies.keys() | defects.keys())
    if corpus.about.clips not in (None, found):
        session.notices.note(f"{name}: found {count(found, 'clip')}; the corpus has {corpus.about.clips:,}.")
    if repeated := sum(len(alike) > 1 for alike in copies.values()):
        session.notices.note(f"{name}: found {count(repeated, 'utterance')} more than once. Each is used once.")
    return Scan(root, copies, found)


def _has_a_name(session: Session, name: str, file: Path) -> bool:
    """A zip from Windows can leave names that are not text, and no table of results could hold those."""
    if (shown := os.fsencode(file).decode(errors="backslashreplace")) != str(file) and "\\x" in shown:
        session.bad_audio(name, shown, shown, "has a name that is not UTF-8; rename it")
        return False
    return True


def _utterance(clip: Clip) -> str:
    return str(clip.labels.utterance or clip.path.stem)


def _cut(session: Session, name: str, root: Path, clips: list[Clip]) -> Iterator[Clip]:
    """A file that cannot be cut stays whole, so that the check of every clip reports it."""
    yield from (clip for clip in clips if clip.sentences == 1)
    if not (long := [clip for clip in clips if clip.sentences != 1]):
        return
    unexpected = {}
    spans = [Span(str(clip.path), clip.start, clip.end, clip.channel) for clip in long]
    for clip, facts in zip(long, check_audio(session, pause_facts, name, root, spans), strict=True):
        if not (found := sentences(facts.stretches, clip.sentences)):
            yield clip
        elif len(found) != clip.sentences:
            unexpected[_utterance(clip)] = f"{relative(clip.path, root)} has {len(found)}, not {clip.sentences}"
        for number, (start, end) in enumerate(found, 1):
            labels = replace(clip.labels, utterance=f"{_utterance(clip)}_{number:02}")
            yield Clip(clip.path, labels, clip.start + start, clip.start + end, channel=clip.channel)
    if unexpected:
        example = next(iter(unexpected.values()))
        session.notices.note(f"{name}: too few sentences were found in {count(len(unexpected), 'file')}: {example}.")


def _absence(name: str, corpus: Corpus, files: list[Path]) -> str:
    root, about = corpus.path, corpus.about
    lacking = [value for _, value in corpus if isinstance(value, Path) and not value.exists()]
    if files and lacking:
        found = f"there is no {lacking[0]}."
    elif files:
        example = relative(files[0], root)
        found = (
            f"none of the {count(len(files), 'audio file')} in {root} is named as its clips are (such as {example})."
        )
    elif root.exists():
        found = f"{root} holds no {'audio' if root.is_dir() else 'clips'}."
    else:
        found = f"there is no {root}."
        guess = nearest(root.name, (path.name for path in root.parent.glob("[!.]*")), cutoff=0.75)
        found += f" {guess}" if guess.endswith("?") else ""
    return f"{name} is absent: {found} {about.remedy}"
