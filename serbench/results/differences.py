"""Paired differences between two runs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from serbench.errors import InputError, count
from serbench.results.boards import Board, Entry
from serbench.results.results import Results
from serbench.results.statistics import holm

_SETTING = ["split", "train_corpus", "test_corpus", "speakers_shared"]


def differences(first: Results, second: Results) -> pd.DataFrame:
    """A row per entry and test condition that both runs have. `difference` is the second run's score less the first's.

    Both are scored by the first run's `metric`. Where two like leaderboards have no entry in common, their leaders
    are compared. `attrs["notes"]` has what was not.
    """
    pairs = list(_like_boards(first, second))
    rows = [row for ours, theirs in pairs for row in _rows(ours, theirs)]
    if not rows:
        raise InputError("the runs have nothing to compare: no split, corpus and test condition is in both")
    table = pd.DataFrame(rows)
    table["p_corrected"] = holm(table["p"].tolist())
    notes = [
        f"{name} is not the same data in the two runs."
        for name, ours in first.record["corpora"].items()
        if second.record["corpora"].get(name, ours)["fingerprint"] != ours["fingerprint"]
    ]
    for side, run in (("first", first), ("second", second)):
        if alone := sum(board.by_condition.size for board in run.boards) - table[f"{side}_key"].nunique():
            notes.append(f"{count(alone, 'score')} of the {side} run had no counterpart.")
    table = table.drop(columns=["first_key", "second_key"])
    table.attrs = {"notes": notes}
    return table


def _like_boards(first: Results, second: Results) -> Iterator[tuple[Board, Board]]:
    """Boards pair up within an experiment of the same name, or with any experiment that the other run alone has."""
    shared = set(first.scores["experiment"]) & set(second.scores["experiment"])

    def key(board: Board) -> list[Any]:
        return [*board.first[_SETTING], board.first["experiment"] if board.first["experiment"] in shared else None]

    keys = {board: key(board) for board in (*first.boards, *second.boards)}
    return ((ours, theirs) for ours in first.boards for theirs in second.boards if keys[ours] == keys[theirs])


def _rows(ours: Board, theirs: Board) -> Iterator[dict[str, Any]]:
    entries = [(entry, entry) for entry in ours.by_condition.index if entry in theirs.by_condition.index]
    for first, second in entries or [(ours.ranking.index[0], theirs.ranking.index[0])]:
        for test in (test for test in ours.tests if test in theirs.tests):
            yield {
                **ours.first[["experiment", *_SETTING, "synthetic"]],
                "test": test,
                "first": _name(ours, first),
                "second": _name(theirs, second),
                "first_key": (id(ours), first, test),
                "second_key": (id(theirs), second, test),
                **_difference(ours, first, theirs, second, test),
            }


def _name(board: Board, entry: Entry) -> str:
    features, classifier, train = entry
    normalize = board.first["normalize"]
    return f"{features}, {classifier}" + f", {train}" * (train != "clean") + f", by {normalize}" * (normalize != "none")


def _task(board: Board, test: str) -> tuple[dict[str, str], list[str]]:
    """How the clips were relabelled, and what the test condition did to them."""
    benchmark = board.run.record["benchmark"]
    chain = [step["label"] for step in benchmark["conditions"][test]["chain"]]
    return benchmark["experiments"][board.first["experiment"]]["relabel"], chain


def _difference(ours: Board, first: Entry, theirs: Board, second: Entry, test: str) -> dict[str, Any]:
    before, after = ours.estimate(first, test), theirs.estimate(second, test, ours.metric)
    row: dict[str, Any] = {"metric": ours.metric.name}
    row |= {"first_score": before.value if before else np.nan, "second_score": after.value if after else np.nan}
    row |= dict.fromkeys(["difference", "low", "high", "p"], np.nan)
    if not before or not after:
        return row | {"status": "failed"}
    one, other = ours.tallies_of(first, test)[0], theirs.tallies_of(second, test)[0]
    if not np.array_equal(one.speakers, other.speakers):
        return row | {"status": "other speakers"}
    (our_labels, our_chain), (their_labels, their_chain) = _task(ours, test), _task(theirs, test)
    if not np.array_equal(one.true_emotions, other.true_emotions) or our_labels != their_labels:
        return row | {"status": "other labels"}
    if our_chain != their_chain:
        return row | {"status": "other condition"}
    change = after - before
    low, high = change.interval(lowest=-1)
    return row | {"difference": change.value, "low": low, "high": high, "p": change.p_value, "status": "ok"}
