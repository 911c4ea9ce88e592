"""Entries whose names differ in one number, such as an encoder's layer."""

import re
from collections import defaultdict

import pandas as pd

from serbench.results.boards import Board
from serbench.results.entries import Entry, index_of

_NUMBER = re.compile(r"(?<=[( ])(?P<option>\w+)=(?P<value>-?\d[\d.]*(?:e[+-]?\d+)?)(?=[,)])")


def sweeps(board: Board) -> dict[str, pd.DataFrame]:
    """By option: the scores of the entries, each named without that option, by its values."""
    points: dict[str, dict[Entry, dict[float, float]]] = defaultdict(lambda: defaultdict(dict))
    for entry, score in board.scores.items():
        if board.is_partial(entry) or board.is_contaminated(entry):
            continue
        for setting in _NUMBER.finditer(f"{entry.system} {entry.train}"):
            system, features, classifier, train = (_without(name, setting[0]) for name in entry[:4])
            rest = Entry(system, features, classifier, train, entry.train_share)
            points[setting["option"]][rest][float(setting["value"])] = score
    tables = {}
    for option, by_entry in points.items():
        if curves := {entry: scores for entry, scores in by_entry.items() if len(scores) > 1}:
            tables[option] = pd.DataFrame(list(curves.values()), index_of(list(curves))).sort_index(axis=1)
    return tables


def _without(name: str, setting: str) -> str:
    for written, rest in ((f"({setting})", ""), (f"({setting}, ", "("), (f", {setting},", ","), (f", {setting})", ")")):
        name = name.replace(written, rest)
    return name
