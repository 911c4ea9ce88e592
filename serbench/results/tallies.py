"""Each cell's predictions, counted. Every score and figure is worked out from these counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from serbench.results.statistics import Estimate

_TEXT = ["corpus", "utterance", "speaker", "emotion", "predicted"]


Coded = tuple[np.ndarray, np.ndarray]
"""A column's sorted values, and each row's position in them."""


@dataclass(frozen=True, eq=False)
class Tally:
    """`counts[speaker, true emotion, predicted emotion]`, pooled over folds; and each fold's error rate.

    `speakers` has a (corpus, speaker) row for each.
    """

    speakers: np.ndarray
    emotions: np.ndarray
    counts: np.ndarray
    fold_errors: np.ndarray
    clips: int

    @property
    def confusion(self) -> np.ndarray:
        return self.counts.sum(axis=0)

    @property
    def true_emotions(self) -> np.ndarray:
        return self.emotions[self.confusion.any(axis=1)]

    @cached_property
    def uar(self) -> Estimate:
        return Estimate.of_uar(self.counts)


def read_tallies(path: Path) -> dict[int, Tally]:
    """By the cell's row in scores.csv. One row group is in memory at a time."""
    with pq.ParquetFile(path, read_dictionary=_TEXT) as file:
        groups = (file.read_row_group(group, ["cell", "fold", *_TEXT]) for group in range(file.num_row_groups))
        return {cell: tally for group in groups for cell, tally in _tallies(group)}


def _tallies(table: pa.Table) -> Iterator[tuple[int, Tally]]:
    cell, fold = table["cell"].to_numpy(), table["fold"].to_numpy()
    corpora, *within, (truths, truth), (guesses, guess) = (_coded(table[name]) for name in _TEXT)
    (_, utterance), (speakers, speaker) = (_paired(corpora, ids) for ids in within)
    emotions = np.union1d(truths, guesses)
    truth, guess = np.searchsorted(emotions, truths)[truth], np.searchsorted(emotions, guesses)[guess]
    shape = (len(speakers), len(emotions), len(emotions))
    flat, wrong = np.ravel_multi_index((speaker, truth, guess), shape), truth != guess
    edges = [0, *(np.flatnonzero(np.diff(cell)) + 1), len(cell)]
    for rows in map(slice, edges[:-1], edges[1:]):
        counts = np.bincount(flat[rows], minlength=np.prod(shape)).reshape(shape)
        heard, met = counts.any(axis=(1, 2)), counts.any(axis=(0, 1)) | counts.any(axis=(0, 2))
        sizes = np.bincount(fold[rows])
        fold_errors = np.bincount(fold[rows], wrong[rows])[sizes > 0] / sizes[sizes > 0]
        clips = int(np.count_nonzero(np.bincount(utterance[rows])))
        counts = counts[np.ix_(heard, met, met)].astype(np.int32)
        yield int(cell[rows.start]), Tally(speakers[heard], emotions[met], counts, fold_errors, clips)


def _paired(corpora: Coded, ids: Coded) -> Coded:
    """An id belongs to its corpus: the values are (corpus, id) rows."""
    flat = corpora[1] * len(ids[0]) + ids[1]
    present = np.bincount(flat) > 0
    corpus, own = np.divmod(np.flatnonzero(present), len(ids[0]))
    return np.column_stack([corpora[0][corpus], ids[0][own]]), (np.cumsum(present) - 1)[flat]


def _coded(column: pa.ChunkedArray) -> Coded:
    array = column.combine_chunks()
    values, positions = np.unique(np.array(array.dictionary.to_pylist(), object), return_inverse=True)
    return values, positions[array.indices.to_numpy()]
