"""Recordings that are named one by one, outside any corpus."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from serbench.audio.spans import Span
from serbench.components.corpus import About
from serbench.corpus.checks import check_audio
from serbench.corpus.facts import clip_facts
from serbench.corpus.files import find_audio
from serbench.corpus.manifest import Manifest
from serbench.execution.session import Session


def unlabelled_files(session: Session, paths: Sequence[Path]) -> Manifest:
    """Files and folders as a corpus with no labels. Files that share a name are numbered."""
    files: dict[Path, None] = {}
    for path in paths:
        if not (found := [path] if path.is_file() else find_audio(path)):
            session.problems.add(f"{path} {'holds no audio' if path.exists() else 'does not exist'}")
        files |= dict.fromkeys(found)
    spans, rows = [], []
    uses: Counter[str] = Counter()
    candidates = [Span(str(file.absolute())) for file in files]
    for file, span, facts in zip(
        files, candidates, check_audio(session, clip_facts, "audio", Path.cwd(), candidates), strict=True
    ):
        if facts.problem:
            session.bad_audio("the audio", str(file), str(file), facts.problem)
            continue
        uses[file.stem.casefold()] += 1
        number = uses[file.stem.casefold()]
        spans.append(span)
        rows.append(
            {
                "utterance": f"{file.stem}({number})" if number > 1 else file.stem,
                "file": str(file),
                "audio": facts.audio,
                "seconds": facts.seconds,
            }
        )
    if not rows:
        session.problems.add("there is no usable recording")
    return Manifest("the audio", About(), pd.DataFrame(rows), spans, len(files))
