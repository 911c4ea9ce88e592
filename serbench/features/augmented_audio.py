"""Writing recordings under a condition, with the very noise that a run would give them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from serbench.benchmark.chains import Chain, Condition
from serbench.components.augmenter import Role
from serbench.corpus.unlabelled import unlabelled_files
from serbench.errors import InputError, RunError, blaming
from serbench.execution.executor import Crash
from serbench.execution.session import Session
from serbench.features.draws import Draws
from serbench.features.write_job import WriteJob, Writing

JOB_RECORDINGS = 16


def write_copies(
    session: Session, conditions: Sequence[Condition], paths: Sequence[Path], out: Path, seed: int, role: Role
) -> pd.DataFrame:
    """A row per file written: its `source`, `condition`, `snr_db` and `file`."""
    manifest = unlabelled_files(session, paths)
    for condition in conditions:
        for step in condition.chains[0]:
            with session.problems.gathering(condition.where), blaming(step.augmenter.spec.name):
                step.augmenter.component.check()
    session.problems.refuse_if_any()

    draws = Draws(session, seed)
    writings = [Writing(span, audio.decode(), {}) for span, audio in zip(manifest.spans, manifest.audio, strict=True)]
    rows, names = [], set()
    for label, snr_db, chain, ending in _endings(conditions):
        draws.draw([manifest], [(chain, role)])
        copies = draws.drawn[manifest, chain, role]
        for writing, stem, choices in zip(writings, manifest.clips["utterance"], copies.choices, strict=True):
            file = out / f"{stem}_{ending}.wav"
            writing.files[file] = (copies.links, choices)
            rows.append({"source": Path(writing.span.file), "condition": label, "snr_db": snr_db, "file": file})
            if file.exists():
                session.problems.add(f"{file} exists. Remove it, or name another folder with --out.")
            elif file.name.casefold() in names:
                session.problems.add(f"two copies would both be {file}. Rename a recording or a condition.")
            names.add(file.name.casefold())
    session.problems.refuse_if_any()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {out}: {error.strerror}") from None

    size = min(JOB_RECORDINGS, -(-len(writings) // session.executor.worker_count))
    if reasons := list(_written(session, writings, size)):
        raise RunError("\n".join(dict.fromkeys(reasons)))
    return pd.DataFrame(rows)


def _written(session: Session, writings: list[Writing], size: int) -> Iterator[str]:
    """In jobs of this size, yielding the reason for each failure. A job that crashes is retried singly."""
    jobs = (WriteJob(writings[start : start + size]) for start in range(0, len(writings), size))
    suspects = []
    for job, result in session.executor.run("Augmenting", jobs):
        if not isinstance(result, Crash):
            yield from result
        elif size == 1:
            yield f"an augmenter {result.reason} on {job.writings[0].span.file}"
        else:
            suspects += job.writings
    if suspects:
        yield from _written(session, suspects, 1)


def _endings(conditions: Sequence[Condition]) -> Iterator[tuple[str, float | None, Chain, str]]:
    """Each copy, with the end of its file's name: `street_10dB`."""
    for condition in conditions:
        name = re.sub(r"[^\w.=-]+", "_", condition.label).strip("_")
        for copy, (snr_db, chain) in enumerate(zip(condition.snr_db, condition.chains, strict=True), 1):
            level = f"_{copy}" if snr_db is None else f"_{snr_db:g}dB"
            yield condition.label, snr_db, chain, name + level if len(condition.chains) > 1 else name
