"""Which pairs of clips are alike enough in their sketches to be worth comparing as waveforms.

Prints hold small whole numbers, so their products are exact in float32, and no result depends on the BLAS library.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from serbench.corpus.copies.sketch import PRINT_SCALE, PRINT_SIZE, SIGNS, Sketch

FARTHEST_PRINT = PRINT_SIZE * (0.25 * PRINT_SCALE) ** 2  # squared; a copy through GSM lies within 0.2 of a logarithm
LEAST_SIGN_CORRELATION = 0.4
MOST_CANDIDATES = 2  # for one clip in one search, which bounds the work on a corpus in which everything is alike
# Many prints are divided into cells of like prints, and each is compared with those in the cells nearest to it.
CELL_PRINTS = 1500
CELLS_SEARCHED = 6
BLOCK_ROWS = 256


class SketchIndex:
    """Clips go by their position among the sketches."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self._prints = np.concatenate([sketch.prints for sketch in sketches]).astype(np.float32)
        self._signs = np.concatenate([sketch.signs for sketch in sketches])
        self._clip = np.repeat(np.arange(len(sketches)), [len(sketch.prints) for sketch in sketches])
        self._cells = _nearest_cells(self._prints)

    def candidates(self, clips: np.ndarray, groups: np.ndarray) -> set[tuple[int, int]]:
        """For each of `clips`, its likeliest copies outside its own group. `groups` has a number for every clip."""
        queries = np.flatnonzero(np.isin(self._clip, clips))
        found: dict[int, list[int]] = defaultdict(list)
        close = np.array(list(self._close_prints(queries, groups[self._clip])), int).reshape(-1, 2)
        correlations = np.concatenate([[], *(_correlations(*self._signs[block.T]) for block in _blocks(close))])
        likeliest = np.argsort(-correlations, kind="stable")[: np.count_nonzero(correlations >= LEAST_SIGN_CORRELATION)]
        for clip, other in self._clip[close[likeliest]].tolist():
            if len(found[clip]) < MOST_CANDIDATES and other not in found[clip]:
                found[clip].append(other)
        return {(min(clip, other), max(clip, other)) for clip, others in found.items() for other in others}

    def _close_prints(self, queries: np.ndarray, groups: np.ndarray) -> Iterator[tuple[int, int]]:
        """Each query with its nearest print in each cell that it searches, if close."""
        searched = self._cells[queries]
        for cell in np.unique(self._cells[:, 0]):
            members = np.flatnonzero(self._cells[:, 0] == cell)
            prints = self._prints[members]
            half_norms, member_groups = _norms(prints) / 2, groups[members]
            for block in _blocks(queries[np.nonzero(searched == cell)[0]]):
                closeness = self._prints[block] @ prints.T
                closeness -= half_norms
                np.putmask(closeness, groups[block, None] == member_groups, -np.inf)
                distances = _norms(self._prints[block]) - 2 * closeness.max(axis=1)
                close = distances <= FARTHEST_PRINT
                nearest = members[closeness[close].argmax(axis=1)]
                yield from zip(block[close].tolist(), nearest.tolist(), strict=True)


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For rows of packed signs: the peak of the cross-correlation's envelope, which no fraction of a sample shifts."""
    ours, theirs = (np.fft.rfft(np.unpackbits(rows, axis=1) - np.float32(0.5)) for rows in (first, second))
    ours[:, 0] = 0
    return np.abs(np.fft.ifft(ours * theirs.conj(), SIGNS)).max(axis=1) * 8 / SIGNS


def _nearest_cells(prints: np.ndarray) -> np.ndarray:
    """(prints, cells searched), nearest first. The cells come from a few steps of k-means on a sample."""
    count = len(prints) // CELL_PRINTS
    if count <= CELLS_SEARCHED:
        return np.zeros((len(prints), 1), int)
    sample = np.random.default_rng(0).permutation(prints[:: max(CELL_PRINTS // 100, 1)])
    centres = sample[:count].copy()
    for _ in range(5):
        nearest = _by_distance(sample, centres)[:, 0]
        for cell in np.unique(nearest):
            centres[cell] = sample[nearest == cell].mean(axis=0).round()
    return np.concatenate([_by_distance(block, centres)[:, :CELLS_SEARCHED].copy() for block in _blocks(prints)])


def _by_distance(prints: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.argsort(_norms(centres) / 2 - prints @ centres.T, axis=1, kind="stable")


def _norms(prints: np.ndarray) -> np.ndarray:
    """Squared."""
    return np.einsum("ij,ij->i", prints, prints)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]
