"""Whether a system is right as often as its probabilities say."""

from typing import NamedTuple

import numpy as np

BINS = 10
DECIMALS = 3
SLACK = 1e-3  # for probabilities that were rounded


def confidence_in(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each label's share of its row of `scores`. It is all NaN unless those are probabilities, and not just labels."""
    given = np.where(np.isneginf(scores), 0, scores)
    totals = given.sum(axis=1)
    are_probabilities = (given >= 0).all() and (totals <= 1 + SLACK * given.shape[1]).all()
    if not are_probabilities or ((given == 0) | (given == 1)).all():
        return np.full(len(labels), np.nan, np.float32)
    chosen = np.where(labels >= 0, given[np.arange(len(labels)), labels], 0)
    return (chosen / np.where(totals > 0, totals, 1)).round(DECIMALS).astype(np.float32)


class Calibration(NamedTuple):
    """For each of the equally wide bins of confidence that has any: its predictions' number and means."""

    predictions: np.ndarray
    confidence: np.ndarray
    accuracy: np.ndarray

    @classmethod
    def of(cls, confidence: np.ndarray, is_right: np.ndarray) -> "Calibration":
        bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
        sizes, confidences, rights = (np.bincount(bins, weights) for weights in (None, confidence, is_right))
        is_used = sizes > 0
        return cls(sizes[is_used], confidences[is_used] / sizes[is_used], rights[is_used] / sizes[is_used])

    @property
    def error(self) -> float:
        """The expected calibration error (ECE)."""
        return float(np.average(np.abs(self.confidence - self.accuracy), weights=self.predictions))
