"""Each cell's predictions, counted. Every score and figure is worked out from these counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from serbench.results.metrics import Metric, class_sums
from serbench.results.statistics import Estimate

_TEXT = ["corpus", "utterance", "speaker", "emotion", "predicted"]


Coded = tuple[np.ndarray, np.ndarray]
"""A column's sorted values, and each row's position in them."""


@dataclass(frozen=True, eq=False)
class Tally:
    """`counts[speaker, true emotion, predicted emotion]`, pooled over folds.

    `speakers` has a (corpus, speaker) row for each. `fold_counts` has a (fold, speaker, wrong, tested) row for each
    speaker that a fold tests.
    """

    speakers: np.ndarray
    emotions: np.ndarray
    counts: np.ndarray
    fold_counts: np.ndarray
    clips: int
    _estimates: dict[str, Estimate] = field(default_factory=dict)

    @property
    def confusion(self) -> np.ndarray:
        return self.counts.sum(axis=0)

    @property
    def true_emotions(self) -> np.ndarray:
        return self.emotions[self.confusion.any(axis=1)]

    @cached_property
    def sums(self) -> np.ndarray:
        return class_sums(self.counts)

    @property
    def fold_errors(self) -> np.ndarray:
        fold, _, wrong, tested = self.fold_counts.T
        return np.bincount(fold, wrong) / np.bincount(fold, tested)

    def of_speakers(self, chosen: np.ndarray) -> "Tally":
        """For a mask over the speakers."""
        fold_counts = self.fold_counts[chosen[self.fold_counts[:, 1]]]
        for column in (0, 1):
            fold_counts[:, column] = np.unique(fold_counts[:, column], return_inverse=True)[1]
        clips = round(self.clips * self.counts[chosen].sum() / self.counts.sum())
        return Tally(self.speakers[chosen], self.emotions, self.counts[chosen], fold_counts, max(clips, 1))

    def estimate(self, metric: Metric) -> Estimate:
        if metric.name not in self._estimates:
            self._estimates[metric.name] = metric.estimate(self)
        return self._estimates[metric.name]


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
        fold_counts = _fold_counts(fold[rows], speaker[rows], wrong[rows])
        clips = int(np.count_nonzero(np.bincount(utterance[rows])))
        counts = counts[np.ix_(heard, met, met)].astype(np.int32)
        yield int(cell[rows.start]), Tally(speakers[heard], emotions[met], counts, fold_counts, clips)


def _fold_counts(fold: np.ndarray, speaker: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Folds and speakers are numbered afresh, from 0."""
    speakers = speaker.max() + 1
    pair, pairs = pd.factorize(fold.astype(np.int64) * speakers + speaker)
    numbers = [np.unique(own, return_inverse=True)[1] for own in np.divmod(pairs, speakers)]
    return np.column_stack([*numbers, np.bincount(pair, wrong), np.bincount(pair)]).astype(np.int32)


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
