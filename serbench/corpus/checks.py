"""Checking audio. A file is decoded again only if the file system says that it has changed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from serbench.audio.samples import ALL_SILENCE
from serbench.cache.digests import digest
from serbench.reads import file_stamp
from serbench.session import Session
from serbench.work.checking import CheckTask, Facts, Probe, Span
from serbench.work.executor import Crash

CHUNK_FILES = 64


def check_audio(session: Session, probe: Probe, name: str, root: Path, spans: Sequence[Span]) -> list[Facts]:
    """The facts of each span under `root`."""
    entry = f"checks/{digest(str(root), probe.__name__, session.keys.code.reader)}"
    stored = session.store.get(entry)
    # By span: the file's stamp, then its facts. Several corpora may share a folder, so none removes another's.
    memory: dict[str, list[Any]] = json.loads(stored[0].tobytes()) if stored else {}
    stamps = {span: (f"{span.file} {span.start} {span.end} {span.channel}", file_stamp(span.file)) for span in spans}
    known = {
        span: Facts(*own[1:]) for span, (key, stamp) in stamps.items() if (own := memory.get(key)) and own[0] == stamp
    }
    unknown = [span for span in stamps if span not in known]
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
                known.update(zip(task.spans, found, strict=True))
    # A file that would not open or decode is tried again each time, since the cause may lie outside it.
    if learnt := [span for span in unknown if known[span].problem in ("", ALL_SILENCE)]:
        memory |= {stamps[span][0]: [stamps[span][1], *known[span]] for span in learnt}
        session.store.put(entry, np.frombuffer(json.dumps(memory).encode(), np.uint8))
    return [known[span] for span in spans]
