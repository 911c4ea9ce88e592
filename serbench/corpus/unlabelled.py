"""Recordings that are named one by one, outside any corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from serbench.audio.reading import duration
from serbench.audio.samples import ALL_SILENCE, TOO_LONG, AudioError
from serbench.audio.spans import Span
from serbench.components.corpus import About
from serbench.corpus.checks import check_audio
from serbench.corpus.facts import Facts, lone_clip_facts
from serbench.corpus.files import find_audio
from serbench.corpus.manifest import Manifest
from serbench.execution.session import Session

Cut = Callable[[float], list[tuple[float, float]]]
"""From a recording's length to the start and end of each of its windows."""


def unlabelled_files(session: Session, paths: Sequence[Path], cut: Cut | None = None) -> Manifest:
    """Files and folders as a corpus with no labels. Files that share a name are numbered."""
    files: dict[Path, None] = {}
    for path in paths:
        if not (found := [path] if path.is_file() else find_audio(path)):
            session.problems.add(f"{path} {'holds no audio' if path.exists() else 'does not exist'}")
        files |= dict.fromkeys(found)
    spans, rows = [], []
    uses: Counter[str] = Counter()
    for file, checked in _checked(session, list(files), cut).items():
        if not (usable := _usable(session, file, checked)):
            continue
        uses[file.stem.casefold()] += 1
        number = uses[file.stem.casefold()]
        name = f"{file.stem}({number})" if number > 1 else file.stem
        for span, facts in usable.items():
            utterance = f"{name}@{span.start:g}" if span.end else name
            spans.append(span)
            rows.append((utterance, str(file), span.start, span.end or facts.seconds, facts.audio, facts.seconds))
    if not rows:
        session.problems.add("there is no usable recording")
    clips = pd.DataFrame(rows, columns=["utterance", "file", "start", "end", "audio", "seconds"])
    return Manifest("the audio", About(), clips, spans, len(files))


def _checked(session: Session, files: list[Path], cut: Cut | None) -> dict[Path, dict[Span, Facts]]:
    def check(spans: list[Span]) -> dict[Span, Facts]:
        return dict(zip(spans, check_audio(session, lone_clip_facts, "audio", Path.cwd(), spans), strict=True))

    wholes = {file: Span(str(file.absolute())) for file in files}
    facts = check(list(wholes.values()))
    pieces = {file: _pieces(span, facts[span], cut) for file, span in wholes.items()}
    facts |= check([span for spans in pieces.values() for span in spans if span not in facts])
    return {file: {span: facts[span] for span in spans} for file, spans in pieces.items()}


def _pieces(whole: Span, facts: Facts, cut: Cut | None) -> list[Span]:
    """A recording that is too long to be one clip may still be cut into windows."""
    if not cut:
        return [whole]
    seconds = facts.seconds
    if TOO_LONG in facts.problem:
        with suppress(AudioError):
            seconds = duration(Path(whole.file))
    windows = cut(seconds)
    return [whole._replace(start=start, end=end) for start, end in windows] if len(windows) > 1 else [whole]


def _usable(session: Session, file: Path, checked: dict[Span, Facts]) -> dict[Span, Facts]:
    """A silent window is no fault of a recording that has sound elsewhere."""
    sounding = {span: facts for span, facts in checked.items() if facts.problem != ALL_SILENCE} or checked
    if problem := next((facts.problem for facts in sounding.values() if facts.problem), None):
        session.bad_audio("the audio", str(file), str(file), problem)
        return {}
    for span in checked:
        if span not in sounding:
            session.notices.leave_out("the audio", f"{file} from {span.start:g} s", ALL_SILENCE)
    return sounding
