"""Which pairs of clips are alike enough in their sketches to be worth comparing as waveforms.

Prints hold small whole numbers, so their products are exact in float32, and no result depends on the BLAS library.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from serbench.copies.matching import overlap
from serbench.copies.sketch import PRINT_SCALE, PRINT_SIZE, Sketch

FARTHEST_PRINT = PRINT_SIZE * (0.25 * PRINT_SCALE) ** 2  # squared; a copy through GSM lies within 0.2 of a logarithm
FARTHEST_CONTOUR = 0.2
MOST_CANDIDATES = 2  # for one clip in one search, which bounds the work on a corpus in which everything is alike
# Many prints are divided into cells of like prints, and each is compared with those in the cells nearest to it.
CELL_PRINTS = 1500
CELLS_SEARCHED = 6
BLOCK_ROWS = 256


class SketchIndex:
    """Clips go by their position among the sketches."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self._loudness = [sketch.loudness for sketch in sketches]
        self._prints = np.concatenate([sketch.prints for sketch in sketches]).astype(np.float32)
        self._peaks = np.concatenate([sketch.peaks for sketch in sketches]).astype(int)
        self._clip = np.repeat(np.arange(len(sketches)), [len(sketch.peaks) for sketch in sketches])
        self._cells = _nearest_cells(self._prints)

    def candidates(self, clips: np.ndarray, groups: np.ndarray) -> set[tuple[int, int]]:
        """For each of `clips`, its likeliest copies outside its own group. `groups` has a number for every clip."""
        queries = np.flatnonzero(np.isin(self._clip, clips))
        found: dict[int, list[int]] = defaultdict(list)
        for _, ours, theirs in sorted(self._close_prints(queries, groups[self._clip])):
            clip, other = int(self._clip[ours]), int(self._clip[theirs])
            is_wanted = len(found[clip]) < MOST_CANDIDATES and other not in found[clip]
            if is_wanted and self._contours_agree(ours, theirs):
                found[clip].append(other)
        return {(min(clip, other), max(clip, other)) for clip, others in found.items() for other in others}

    def _close_prints(self, queries: np.ndarray, groups: np.ndarray) -> Iterator[tuple[float, int, int]]:
        """(squared distance, query, print): each query's nearest print in each cell that it searches, if close."""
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
                yield from zip(distances[close].tolist(), block[close].tolist(), nearest.tolist(), strict=True)

    def _contours_agree(self, ours: int, theirs: int) -> bool:
        """Whether the clips of two prints rise and fall together, once those prints are aligned."""
        contours = self._loudness[self._clip[ours]], self._loudness[self._clip[theirs]]
        first, second = np.square(overlap(*contours, self._peaks[ours] - self._peaks[theirs]), dtype=float)
        return bool((first @ second) ** 2 >= (1 - FARTHEST_CONTOUR**2) * (first @ first) * (second @ second))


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
