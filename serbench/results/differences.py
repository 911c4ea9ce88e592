"""Paired differences between two runs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from serbench.errors import InputError, count
from serbench.execution.ingredients import changed
from serbench.results.boards import Board
from serbench.results.corrections import holm
from serbench.results.entries import Entry, naming
from serbench.results.results import Results
from serbench.results.totals import CellTotals


@dataclass(frozen=True)
class _Score:
    """An entry of a board, in one test condition."""

    board: Board
    entry: Entry
    test: str

    @property
    def name(self) -> str:
        parts = [self.entry.shown(field) for field in naming([self.entry])]
        if self.board.setting.normalize != "none":
            parts.append(f"by {self.board.setting.normalize}")
        if self.board.is_contaminated(self.entry):
            parts.append("trained on this corpus")
        if self.board.is_unaudited(self.entry):
            parts.append("unaudited")
        return ", ".join(parts)

    @property
    def totals(self) -> CellTotals:
        return self.board.totals_of(self.board.cells_of(self.entry, test=self.test))[0]

    @property
    def labels(self) -> tuple[Any, ...]:
        return self.totals.totals.tested, self.board.experiment["relabel"]

    @property
    def chain(self) -> list[str]:
        return [step["label"] for step in self.board.run.record["benchmark"]["conditions"][self.test]["chain"]]


class _Pair(NamedTuple):
    first: _Score
    second: _Score


def differences(first: Results, second: Results) -> pd.DataFrame:
    """A row per entry and test condition that both runs have. `difference` is the second run's score less the first's.

    Both are scored by the first run's `metric`. Where two like leaderboards have no entry in common, their leaders
    are compared. `attrs["notes"]` has what was not.
    """
    pairs = [pair for ours, theirs in _like_boards(first, second) for pair in _pairs(ours, theirs)]
    if not pairs:
        raise InputError("the runs have nothing to compare: no target, split, corpus and test condition is in both")
    table = pd.DataFrame(map(_row, pairs))
    table["p_corrected"] = holm(table["p"].tolist())
    notes = [f"{name} is not the same data in the two runs." for name in _changed_data(first, second)]
    for side, run in (("first", first), ("second", second)):
        scores = sum(len(board.entries) * len(board.tests) for board in run.boards)
        if alone := scores - len({getattr(pair, side) for pair in pairs}):
            notes.append(f"{count(alone, 'score')} of the {side} run had no counterpart.")
    table.attrs = {"notes": notes}
    return table


def _changed_data(first: Results, second: Results) -> list[str]:
    def fingerprints(run: Results) -> dict[str, list[str]]:
        corpora = {name: [corpus["fingerprint"]] for name, corpus in run.record["corpora"].items()}
        return corpora | run.record["targets"]

    return changed(fingerprints(first), fingerprints(second))


def _like_boards(first: Results, second: Results) -> Iterator[tuple[Board, Board]]:
    """Boards pair up within an experiment of the same name, or with any experiment that the other run alone has."""
    shared = set(first.scores["experiment"]) & set(second.scores["experiment"])

    def key(board: Board) -> tuple[Any, ...]:
        experiment = board.setting.experiment if board.setting.experiment in shared else ""
        return board.setting._replace(experiment=experiment, normalize=""), board.task

    return ((ours, theirs) for ours in first.boards for theirs in second.boards if key(ours) == key(theirs))


def _pairs(ours: Board, theirs: Board) -> Iterator[_Pair]:
    entries = [(entry, entry) for entry in ours.cells_by_entry if entry in theirs.cells_by_entry]
    tests = [test for test in ours.tests if test in theirs.tests]
    for first, second in entries or [(ours.entries[0], theirs.entries[0])]:
        for test in (test for test in tests if ours.cells_of(first, test=test) and theirs.cells_of(second, test=test)):
            yield _Pair(_Score(ours, first, test), _Score(theirs, second, test))


def _row(pair: _Pair) -> dict[str, Any]:
    board, metric = pair.first.board, pair.first.board.metric
    before, after = (score.board.estimate(score.entry, metric, test=score.test) for score in pair)
    row = {
        **{column: value for column, value in board.setting._asdict().items() if column != "normalize"},
        "synthetic": board.synthetic,
        "target": board.task.name,
        "test": pair.first.test,
        "first": pair.first.name,
        "second": pair.second.name,
        "metric": metric.name,
        "first_score": before.value if before else math.nan,
        "second_score": after.value if after else math.nan,
        **dict.fromkeys(["difference", "low", "high", "p"], math.nan),
    }
    if not before or not after:
        return row | {"status": "failed"}
    if mismatch := _mismatch(*pair):
        return row | {"status": mismatch}
    change = after - before
    low, high = change.interval()
    return row | {"difference": change.value, "low": low, "high": high, "p": change.p_value, "status": "ok"}


def _mismatch(first: _Score, second: _Score) -> str | None:
    if not np.array_equal(first.totals.speakers, second.totals.speakers):
        return "other speakers"
    if first.labels != second.labels:
        return "other labels"
    if first.chain != second.chain:
        return "other condition"
    return None
