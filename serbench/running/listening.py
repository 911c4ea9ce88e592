"""Writing recordings under a condition, with the very noise that a run would give them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from serbench.benchmark.model import Chain, Condition
from serbench.components.augmenter import Role
from serbench.components.corpus import About
from serbench.corpus.checks import check_audio
from serbench.corpus.files import find_audio
from serbench.corpus.manifest import Manifest
from serbench.errors import InputError, RunError, blaming
from serbench.planning.copies import CopyPlanner
from serbench.session import Session
from serbench.work.checking import Span, clip_facts
from serbench.work.executor import Crash
from serbench.work.listening import WriteTask


def write_copies(
    session: Session, conditions: Sequence[Condition], paths: Sequence[Path], out: Path, seed: int, role: Role
) -> pd.DataFrame:
    """A row per file written: its `source`, `condition`, `snr_db` and `file`."""
    manifest = _loose_files(session, paths)
    for condition in conditions:
        for step in condition.chains[0]:
            with session.problems.gathering(condition.where), blaming(step.augmenter.spec.name):
                step.augmenter.component.check()
    session.problems.refuse_if_any()

    planner = CopyPlanner(session, seed)
    tasks = [WriteTask(span, audio, {}) for span, audio in zip(manifest.spans, manifest.clips["audio"], strict=True)]
    rows = []
    for label, snr_db, chain, ending in _endings(conditions):
        copies = planner.copies(manifest, chain, role)
        for task, stem, choices in zip(tasks, manifest.clips["utterance"], copies.choices, strict=True):
            task.files[file := out / f"{stem}_{ending}.wav"] = (copies.links, choices)
            rows.append({"source": Path(task.span.file), "condition": label, "snr_db": snr_db, "file": file})
            if file.exists():
                session.problems.add(f"{file} exists. Remove it, or name another folder with --out.")
    session.problems.refuse_if_any()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {out}: {error.strerror}") from None

    reasons: list[str] = []
    for task, result in session.executor.run("Augmenting", tasks):
        reasons += [f"an augmenter {result.reason} on {task.span.file}"] if isinstance(result, Crash) else result
    if reasons:
        raise RunError("\n".join(dict.fromkeys(reasons)))
    return pd.DataFrame(rows)


def _loose_files(session: Session, paths: Sequence[Path]) -> Manifest:
    """Files and folders as a corpus with no labels. Files that share a name are numbered."""
    files: dict[Path, None] = {}
    for path in paths:
        if not (found := [path] if path.is_file() else find_audio(path)):
            session.problems.add(f"{path} {'holds no audio' if path.exists() else 'does not exist'}")
        files |= dict.fromkeys(file.absolute() for file in found)
    spans, rows = [], []
    uses: Counter[str] = Counter()
    candidates = [Span(str(file)) for file in files]
    for file, span, facts in zip(
        files, candidates, check_audio(session, clip_facts, "audio", Path.cwd(), candidates), strict=True
    ):
        if facts.problem:
            session.bad_audio("the audio", str(file), str(file), facts.problem)
            continue
        uses[file.stem.casefold()] += 1
        number = uses[file.stem.casefold()]
        spans.append(span)
        rows.append({"utterance": file.stem + f"({number})" * (number > 1), "audio": facts.audio})
    if not rows:
        session.problems.add("there is no usable recording to augment")
    return Manifest("the audio", About(), pd.DataFrame(rows), spans, len(files))


def _endings(conditions: Sequence[Condition]) -> Iterator[tuple[str, float | None, Chain, str]]:
    """Each copy, with the end of its file's name: `street_10dB`."""
    for condition in conditions:
        name = re.sub(r"[^\w.=-]+", "_", condition.label).strip("_")
        for copy, (snr_db, chain) in enumerate(zip(condition.snr_db, condition.chains, strict=True), 1):
            level = f"_{copy}" if snr_db is None else f"_{snr_db:g}dB"
            yield condition.label, snr_db, chain, name + level * (len(condition.chains) > 1)
