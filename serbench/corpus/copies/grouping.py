"""Which clips are one recording, however each was coded, scaled or trimmed."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from serbench.audio.spans import Span
from serbench.corpus.copies.groups import joined_groups
from serbench.corpus.copies.matching import CompareJob
from serbench.corpus.copies.search import SketchIndex
from serbench.corpus.copies.sketch import Sketch
from serbench.corpus.manifest import Manifest
from serbench.errors import RunError
from serbench.execution.cache.digests import digest
from serbench.execution.executor import Crash
from serbench.execution.session import Session

JOB_PAIRS = 50


def recording_numbers(session: Session, manifests: Sequence[Manifest]) -> np.ndarray:
    """A number for each clip of the manifests in turn, which the copies of one recording share."""
    audio = np.concatenate([manifest.audio for manifest in manifests])
    distinct, first, position = np.unique(audio, return_index=True, return_inverse=True)
    spans = [span for manifest in manifests for span in manifest.spans]
    spans = [spans[row] for row in first]
    files = pd.factorize(np.array([span.file for span in spans], object))[0]
    entry = f"copies/{digest(distinct, files, session.keys.code.reader)}"
    if stored := session.store.get(entry):
        return stored[0][position]
    sketches = [sketch for manifest in manifests for sketch in manifest.sketches]
    groups = _grouped(session, spans, [Sketch.from_text(sketches[row]) for row in first])
    session.store.put(entry, groups)
    return groups[position]


def _grouped(session: Session, spans: list[Span], sketches: list[Sketch]) -> np.ndarray:
    """A clip that has found a copy searches again, outside its group, until no group grows."""
    groups = searching = np.arange(len(spans))
    if len(spans) < 2:
        return groups
    index = SketchIndex(sketches)
    compared: set[tuple[int, int]] = set()
    while len(searching):
        pairs = sorted(index.candidates(searching, groups) - compared)
        compared.update(pairs)
        apart = [(first, second) for first, second in pairs if not _overlap(spans[first], spans[second])]
        matches = list(_matches(session, spans, apart))
        if matches:
            groups = joined_groups(groups, np.array(matches))
        searching = np.unique(matches).astype(int)
    return groups


def _overlap(first: Span, second: Span) -> bool:
    """Stretches of one file that overlap are no copies: in a dialogue, two people speak at once."""
    return first.file == second.file and first.start < (second.end or np.inf) and second.start < (first.end or np.inf)


def _matches(session: Session, spans: list[Span], pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    waiting, jobs = iter(pairs), []
    while chunk := list(islice(waiting, JOB_PAIRS)):
        jobs.append(CompareJob({(first, second): (spans[first], spans[second]) for first, second in chunk}))
    for _, found in session.executor.run("Looking for copies", jobs):
        if isinstance(found, Crash):
            raise RunError(f"comparing recordings {found.reason}")
        yield from found
