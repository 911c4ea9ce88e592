"""Comparing the training sets of one system: with matched training, and with its largest set."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from serbench.results.boards import Board
from serbench.results.entries import Entry, index_of, mean_of

BEST_CASE = "best case"


def matched_scores(board: Board) -> dict[tuple[str, float, str], float]:
    """By system, share of the speakers and condition: the score of training on the very condition that is tested."""
    matched = defaultdict(list)
    for cell in board.comparable:
        if cell["train"] == cell["test"]:
            matched[cell["system"], cell["train_share"], cell["test"]].append(cell)
    return {key: mean_of(cells, board.metric.name) for key, cells in matched.items()}


def best_case(board: Board) -> pd.DataFrame:
    """Systems by test conditions: their `matched_scores`.

    It has a row for each system that the run has trained on every one of this board's test conditions.
    """
    matched = matched_scores(board)
    systems = dict.fromkeys(entry._replace(train=BEST_CASE) for entry in board.cells_by_entry)
    whole = [
        entry for entry in systems if all((entry.system, entry.train_share, test) in matched for test in board.tests)
    ]
    rows = [[matched[entry.system, entry.train_share, test] for test in board.tests] for entry in whole]
    return pd.DataFrame(rows, index_of(whole), board.tests, float)


def against_largest(board: Board) -> pd.DataFrame:
    """By entry: is its score worse than that of the same system's `reference`, its largest training set?

    The p-values are one-tailed, and NaN for the reference itself. A metric that is a mean over folds gets a z-test too.
    """
    patterns = {entry: cells[0]["train_patterns"] for entry, cells in board.cells_by_entry.items()}
    largest: dict[str, Entry] = {}
    for entry in sorted(patterns, key=lambda entry: -patterns[entry]):
        largest.setdefault(entry.system, entry)
    rows = [
        {
            "train_patterns": size,
            "reference": _training_set(largest[entry.system]),
            **_tests(board, entry, largest[entry.system]),
        }
        for entry, size in patterns.items()
    ]
    tests = ["z", "p_z_test", "p_speakers"] if board.metric.by_fold else ["p_speakers"]
    return pd.DataFrame(rows, index_of(list(patterns)), ["train_patterns", "reference", *tests])


def _training_set(entry: Entry) -> str:
    return entry.train if entry.train_share == 1 else f"{entry.train}, {entry.shown('train_share')}"


def _tests(board: Board, entry: Entry, reference: Entry) -> dict[str, Any]:
    ours, theirs = board.estimate(entry), board.estimate(reference)
    if entry == reference or not ours or not theirs:
        return {}
    loss = ours - theirs if board.metric.lower_is_better else theirs - ours
    tests = {"p_speakers": loss.p_above_zero}
    if by_fold := board.metric.by_fold:
        sides = (board.totals_of(board.cells_of(side)) for side in (entry, reference))
        tests["z"], tests["p_z_test"] = z_test(*([by_fold(cell.totals) for cell in cells] for cells in sides))
    return tests


def z_test(cells: Sequence[np.ndarray], reference: Sequence[np.ndarray]) -> tuple[float, float]:
    """z and p as Zhu-Zhou et al. (2022) have them: two samples, of every fold's error in every cell.

    It takes overlapping folds and noisy copies for independent evidence, so it is for comparing with that paper.
    """
    ours, theirs = np.concatenate(cells), np.concatenate(reference)
    if len(ours) < 2 or not (np.ptp(ours) or np.ptp(theirs)):
        return math.nan, math.nan
    z = (ours.mean() - theirs.mean()) / math.sqrt(ours.var(ddof=1) / len(ours) + theirs.var(ddof=1) / len(theirs))
    return z, math.erfc(z / math.sqrt(2)) / 2
