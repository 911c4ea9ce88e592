"""Checking audio. A file is decoded again only if the file system says that it has changed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from serbench.audio.samples import ALL_SILENCE
from serbench.audio.spans import Span
from serbench.corpus.facts import Check, CheckJob, Facts
from serbench.execution.cache.digests import digest
from serbench.execution.executor import Crash
from serbench.execution.session import Session
from serbench.stamps import file_stamp

CHUNK_FILES = 64


def check_audio(session: Session, check: Check, name: str, root: Path, spans: Sequence[Span]) -> list[Facts]:
    """The facts of each span under `root`."""
    entry = f"checks/{digest(str(root), check.__name__, session.keys.code.reader)}"
    stored = session.store.get(entry)
    # By span: the file's stamp, then its facts. Several corpora may share a folder, so none removes another's.
    memory: dict[str, list[Any]] = json.loads(stored[0].tobytes()) if stored else {}
    stamps = {span: (f"{span.file} {span.start} {span.end} {span.channel}", file_stamp(span.file)) for span in spans}
    known = {}
    for span, (key, stamp) in stamps.items():
        last_stamp, *facts = memory.get(key, [None])
        if last_stamp == stamp:
            known[span] = Facts(*facts)
    unknown = [span for span in stamps if span not in known]
    jobs = [CheckJob(check, unknown[start : start + CHUNK_FILES]) for start in range(0, len(unknown), CHUNK_FILES)]
    while jobs:
        running, jobs = jobs, []
        for job, result in session.executor.run(f"Checking {name}", running):
            if isinstance(result, Crash) and len(job.spans) > 1:
                half = len(job.spans) // 2
                jobs += [CheckJob(check, job.spans[:half]), CheckJob(check, job.spans[half:])]
            else:
                found = (
                    [Facts(problem="is unreadable: it crashes the decoder")] if isinstance(result, Crash) else result
                )
                known.update(zip(job.spans, found, strict=True))
    # A file that would not open or decode is tried again each time, since the cause may lie outside it.
    if learnt := [span for span in unknown if known[span].problem in ("", ALL_SILENCE)]:
        for span in learnt:
            key, stamp = stamps[span]
            memory[key] = [stamp, *known[span]]
        session.store.put(entry, np.frombuffer(json.dumps(memory).encode(), np.uint8))
    return [known[span] for span in spans]
