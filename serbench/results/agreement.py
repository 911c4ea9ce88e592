"""Whether two systems suit an ensemble (Vasuki, 2023, section 3.1), from predictions with their scores kept."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from serbench.results.answers import PredictionRows, rows_of_cells
from serbench.results.boards import Board
from serbench.results.columns import PREDICTIONS
from serbench.results.entries import Entry
from serbench.tasks.stored import SCORE_PREFIX
from serbench.tasks.values import Answers

MOST_COMPARED = 6


class Alike(NamedTuple):
    """What the compared cells share. `snr_db` is None if it is not fixed."""

    features: str
    train: str
    test: str
    snr_db: float | None


@dataclass(frozen=True, eq=False)
class Responses:
    """One cell's answers, and their (rows, names) `scores`: NaN for a class that the fit never met."""

    answers: Answers
    scores: np.ndarray

    @property
    def is_right(self) -> np.ndarray:
        return self.answers.truth == self.answers.predicted

    @cached_property
    def runner_up_share(self) -> float:
        """Of its mistakes, the share in which the truth scored highest after the class that it predicted."""
        mistakes = self.answers.take(~self.is_right)
        if not len(rows := np.arange(len(mistakes.truth))):
            return np.nan
        scores = np.where(np.isnan(self.scores), -np.inf, self.scores)[~self.is_right]
        scores[rows, mistakes.predicted] = -np.inf
        of_truth = scores[rows, mistakes.truth]
        is_alone_on_top = (scores >= of_truth[:, None]).sum(axis=1) == 1
        return float(np.mean(np.isfinite(of_truth) & is_alone_on_top))


def responses(board: Board) -> Iterator[tuple[Alike, dict[str, Responses]]]:
    """With `keep_scores`: those of the leading classifiers, whose cells have their rows in the same order."""
    if not board.experiment["keep_scores"] or board.task.scores_are_answers:
        return
    leading = list(dict.fromkeys(map(_name, board.entries)))[:MOST_COMPARED]
    numbers: dict[Alike, dict[str, int]] = defaultdict(dict)
    for cell in board.cells:
        is_largest = cell["train_share"] >= max(board.experiment["train_share"])
        if cell["status"] == "ok" and is_largest and (name := _name(Entry.of(cell))) in leading:
            snr_db = None if pd.isna(cell["snr_db"]) else cell["snr_db"]
            numbers[Alike(cell["features"], cell["train"], cell["test"], snr_db)][name] = cell["number"]
    for alike, by_name in numbers.items():
        if len(by_name) > 1:
            yield alike, _read(board, by_name)


def _name(entry: Entry) -> str:
    return entry.classifier if entry.is_plain_pair else entry.system


def _read(board: Board, cells: dict[str, int]) -> dict[str, Responses]:
    rows = rows_of_cells(board.run.folder / PREDICTIONS, cells.values())
    named = rows.answers(board.task)
    scores = _scores(rows, named.answers)
    masks = {name: named.cell == number for name, number in cells.items()}
    return {name: Responses(named.answers.take(mask), scores[mask]) for name, mask in masks.items()}


def _scores(rows: PredictionRows, answers: Answers) -> np.ndarray:
    scores = np.full((len(answers.truth), len(answers.names)), np.nan)
    for position, name in enumerate(answers.names):
        if rows.has(SCORE_PREFIX + name):
            scores[:, position] = rows.numbers(SCORE_PREFIX + name)
    return scores


def agreement(board: Board) -> pd.DataFrame:
    """For each pair of classifiers, shares of all predictions; and for each, a share of its own mistakes."""
    rows = [
        {
            **alike._asdict(),
            "first": first,
            "second": second,
            "both_right": np.mean(ours.is_right & theirs.is_right),
            "only_first_right": np.mean(ours.is_right & ~theirs.is_right),
            "only_second_right": np.mean(~ours.is_right & theirs.is_right),
            "both_wrong": np.mean(~ours.is_right & ~theirs.is_right),
            "first_runner_up": ours.runner_up_share,
            "second_runner_up": theirs.runner_up_share,
        }
        for alike, by_name in responses(board)
        for (first, ours), (second, theirs) in combinations(by_name.items(), 2)
    ]
    return pd.DataFrame(rows)
