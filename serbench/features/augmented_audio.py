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
from serbench.features.write_job import WriteJob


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
    jobs = [WriteJob(span, audio, {}) for span, audio in zip(manifest.spans, manifest.clips["audio"], strict=True)]
    rows = []
    for label, snr_db, chain, ending in _endings(conditions):
        draws.draw([manifest], [(chain, role)])
        copies = draws.drawn[manifest, chain, role]
        for job, stem, choices in zip(jobs, manifest.clips["utterance"], copies.choices, strict=True):
            file = out / f"{stem}_{ending}.wav"
            job.files[file] = (copies.links, choices)
            rows.append({"source": Path(job.span.file), "condition": label, "snr_db": snr_db, "file": file})
            if file.exists():
                session.problems.add(f"{file} exists. Remove it, or name another folder with --out.")
    session.problems.refuse_if_any()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {out}: {error.strerror}") from None

    reasons: list[str] = []
    for job, result in session.executor.run("Augmenting", jobs):
        reasons += [f"an augmenter {result.reason} on {job.span.file}"] if isinstance(result, Crash) else result
    if reasons:
        raise RunError("\n".join(dict.fromkeys(reasons)))
    return pd.DataFrame(rows)


def _endings(conditions: Sequence[Condition]) -> Iterator[tuple[str, float | None, Chain, str]]:
    """Each copy, with the end of its file's name: `street_10dB`."""
    for condition in conditions:
        name = re.sub(r"[^\w.=-]+", "_", condition.label).strip("_")
        for copy, (snr_db, chain) in enumerate(zip(condition.snr_db, condition.chains, strict=True), 1):
            level = f"_{copy}" if snr_db is None else f"_{snr_db:g}dB"
            yield condition.label, snr_db, chain, name + level if len(condition.chains) > 1 else name
