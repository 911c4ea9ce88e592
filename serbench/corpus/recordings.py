"""Which clips are one recording, however each was coded, scaled or trimmed."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from serbench.cache.digests import digest
from serbench.copies.search import SketchIndex
from serbench.copies.sketch import Sketch
from serbench.corpus.manifest import Manifest
from serbench.errors import RunError
from serbench.session import Session
from serbench.work.checking import CompareTask, Span
from serbench.work.executor import Crash

TASK_PAIRS = 50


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
        matches = list(
            _matches(session, spans, [pair for pair in pairs if not _overlap(*map(spans.__getitem__, pair))])
        )
        if matches:
            groups = joined_groups(groups, np.array(matches))
        searching = np.unique(matches).astype(int)
    return groups


def _overlap(first: Span, second: Span) -> bool:
    """Stretches of one file that overlap are no copies: in a dialogue, two people speak at once."""
    return first.file == second.file and first.start < (second.end or np.inf) and second.start < (first.end or np.inf)


def _matches(session: Session, spans: list[Span], pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    waiting, tasks = iter(pairs), []
    while chunk := list(islice(waiting, TASK_PAIRS)):
        tasks.append(CompareTask({pair: (spans[pair[0]], spans[pair[1]]) for pair in chunk}))
    for _, found in session.executor.run("Looking for copies", tasks):
        if isinstance(found, Crash):
            raise RunError(f"comparing recordings {found.reason}")
        yield from found


def joined_groups(groups: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Group numbers by clip, once the groups of each linked pair of clips are one. `links` is (pairs, 2)."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(links)), tuple(groups[links].T)), shape=(groups.max() + 1,) * 2)
    return csgraph.connected_components(graph, directed=False)[1][groups]
