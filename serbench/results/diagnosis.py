"""What reviewers ask of a leaderboard, and only its single predictions can tell."""

import math
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

import numpy as np
import pandas as pd

from serbench.results.answers import rows_of_cells
from serbench.results.boards import Board
from serbench.results.columns import PREDICTIONS
from serbench.results.entries import Cell, Entry, mean_over
from serbench.tasks.calibration import Calibration
from serbench.tasks.shortcuts import shortcut_scores
from serbench.tasks.stored import CONFIDENCE
from serbench.tasks.values import Answers, Targets

MOST_ENTRIES = 12


class Diagnosis:
    """For a board on which some entry ran. `leading` are the entries whose every cell is read."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.leading = board.ran[:MOST_ENTRIES]
        cells = [cell for entry in board.ran for cell in self._usual_cells(entry)]
        cells += [cell for entry in self.leading for cell in board.cells_of(entry)]
        self._rows = rows_of_cells(board.run.folder / PREDICTIONS, {cell["number"] for cell in cells})
        self._named = self._rows.answers(board.task)

    def _usual_cells(self, entry: Entry) -> list[Cell]:
        return self._board.cells_of(entry, test=self._board.usual_test)

    def _rows_of(self, cell: Cell) -> slice:
        return slice(*np.searchsorted(self._named.cell, [cell["number"], cell["number"] + 1]))

    def _answers(self, cell: Cell) -> Answers:
        """Every cell of a board has its rows in the same order."""
        return self._named.answers.take(self._rows_of(cell))

    @cached_property
    def has_labels(self) -> bool:
        return not self._board.task.scores_are_answers

    def unchanged_share(self, entry: Entry, test: str) -> float:
        """Of its labels under a test condition, those that are the same as under the usual one."""
        if len(usual := self._usual_cells(entry)) != 1:
            return math.nan
        before = self._answers(usual[0]).predicted
        cells = self._board.cells_of(entry, test=test)
        return mean_over(cells, lambda cell: float(np.mean(self._answers(cell).predicted == before)))

    def calibrations(self) -> Iterator[tuple[Entry, Calibration]]:
        """Under the usual test, of the leading entries that give probabilities."""
        if not self.has_labels or not self._rows.has(CONFIDENCE):
            return
        confidence, answers = self._rows.numbers(CONFIDENCE), self._named.answers
        for entry in self.leading:
            rows = np.isin(self._named.cell, [cell["number"] for cell in self._usual_cells(entry)])
            if rows.any() and not np.isnan(confidence[rows]).any():
                yield entry, Calibration.of(confidence[rows], answers.truth[rows] == answers.predicted[rows])

    def always_wrong(self) -> pd.DataFrame:
        """The clips that no entry ever got right under the usual test, with the commonest answer and its share."""
        usual = [cell["number"] for entry in self._board.ran for cell in self._usual_cells(entry)]
        answers = self._named.answers.take(np.isin(self._named.cell, usual))
        clips, first, clip = np.unique(answers.clip, return_index=True, return_inverse=True)
        given = np.zeros((len(clips), len(answers.names)), int)
        np.add.at(given, (clip, answers.predicted), 1)
        is_wrong = given[np.arange(len(clips)), answers.truth[first]] == 0
        names, given, first = np.array(answers.names, object), given[is_wrong], first[is_wrong]
        corpus, utterance = self._named.clips[clips[is_wrong]].T
        columns = {
            "corpus": corpus,
            "utterance": utterance,
            "speaker": self._named.speakers[answers.speaker[first], 1],
            "truth": names[answers.truth[first]],
            "answer": names[given.argmax(axis=1)],
            "share": given.max(axis=1) / given.sum(axis=1),
        }
        return pd.DataFrame(columns).sort_values("share", ascending=False, kind="stable")

    def shortcuts(self) -> dict[str, float]:
        """By clue, on the tested clips; the mean over the ratings, if there are several."""
        cells = {cell["target"]: cell for cell in self._board.cells_of(self.leading[0])}
        by_target = [self._shortcuts(self._answers(cell)) for cell in cells.values()]
        return {clue: fmean(scores[clue] for scores in by_target) for clue in by_target[0]}

    def _shortcuts(self, answers: Answers) -> dict[str, float]:
        numbers, first = np.unique(answers.clip, return_index=True)
        ids = pd.DataFrame(self._named.clips[numbers], columns=["corpus", "utterance"])
        clips = ids.merge(self._board.run.manifest, "left").assign(speaker=answers.speaker[first])
        return shortcut_scores(self._board.task, Targets(answers.names, answers.truth[first]), clips)
