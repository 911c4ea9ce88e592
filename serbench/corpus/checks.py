"""Checking audio. A file is decoded again only if the file system says that it has changed."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from serbench.audio import ALL_SILENCE
from serbench.cache.keys import digest
from serbench.session import Session
from serbench.work.checking import CheckTask, Facts, Probe, Span
from serbench.work.executor import Crash

CHUNK_FILES = 64


def check_audio(session: Session, probe: Probe, name: str, root: Path, spans: Sequence[Span]) -> list[Facts]:
    """The facts of each span under `root`."""
    entry = f"checks/{digest(str(root), probe.__name__, session.keys.code.reader)}"
    stored = session.store.get(entry)
    known = {stamp: Facts(*facts) for stamp, facts in json.loads(stored[0].tobytes()).items()} if stored else {}
    stamps = {span: _stamp(span) for span in spans}
    unknown = [span for span, stamp in stamps.items() if stamp not in known]
    tasks = [CheckTask(probe, unknown[start : start + CHUNK_FILES]) for start in range(0, len(unknown), CHUNK_FILES)]
    while tasks:
        running, tasks = tasks, []
        for task, result in session.executor.run(f"Checking {name}", running):
            if isinstance(result, Crash) and len(task.spans) > 1:
                half = len(task.spans) // 2
                tasks += [CheckTask(probe, task.spans[:half]), CheckTask(probe, task.spans[half:])]
            else:
                found = (
                    [Facts(problem="is unreadable: it crashes the decoder")] if isinstance(result, Crash) else result
                )
                known.update(zip(map(stamps.__getitem__, task.spans), found, strict=True))
    if unknown:
        # A file that would not open or decode is tried again each time, since the cause may lie outside it.
        sound = {stamp: known[stamp] for stamp in stamps.values() if known[stamp].problem in ("", ALL_SILENCE)}
        session.store.put(entry, np.frombuffer(json.dumps(sound).encode(), np.uint8))
    return [known[stamps[span]] for span in spans]


def _stamp(span: Span) -> str:
    """The change time catches a replaced file whose size and modification time were kept."""
    try:
        status = os.stat(span.file)  # noqa: PTH116
    except OSError:
        return repr(span)
    return f"{span.file} {span.start} {span.end} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
