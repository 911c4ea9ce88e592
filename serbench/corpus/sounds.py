"""The sound files that an augmenter draws on: noise, or room responses."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from serbench.audio.samples import ALL_SILENCE
from serbench.audio.spans import Span
from serbench.components.augmenter import Recording
from serbench.corpus.checks import check_audio
from serbench.corpus.facts import opening_facts
from serbench.corpus.files import find_audio, format_rank, relative
from serbench.errors import InputError
from serbench.execution.session import Session


def sound_files(session: Session, root: Path) -> list[Recording]:
    """A silent file is left out and listed. Other unusable ones are treated as a corpus's are."""
    files = find_audio(root)
    folder = root if root.is_dir() else root.parent
    recordings = []
    checked = check_audio(session, opening_facts, root.name, root, [Span(str(file)) for file in files])
    for file, facts in zip(files, checked, strict=True):
        if facts.problem == ALL_SILENCE:
            session.notices.leave_out(root.name, relative(file, folder), facts.problem)
        elif facts.problem:
            session.bad_audio(root.name, relative(file, folder), str(file), facts.problem)
        else:
            recordings.append(Recording(file, facts.audio, 0.0, facts.seconds))
    if not recordings:
        raise InputError(f"{root} holds no audio{' with any sound in it' if files else ''}")
    return sorted(_best_formats(recordings), key=lambda recording: recording.content)


def _best_formats(recordings: list[Recording]) -> Iterator[Recording]:
    """Less any MP3 of a WAV that is there too. Its samples differ, so the two could fall on different sides."""
    by_name = defaultdict(list)
    for recording in recordings:
        by_name[recording.path.stem].append((format_rank(recording.path), recording.end))
    for recording in recordings:
        rank = format_rank(recording.path)
        better_lengths = [end for other_rank, end in by_name[recording.path.stem] if other_rank < rank]
        if not any(abs(end - recording.end) < 0.2 for end in better_lengths):
            yield recording
