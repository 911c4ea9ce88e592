"""Train by test matrices, as the robustness literature prints them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console

from serbench.results.boards import BEST_CASE, SYSTEM, Board, entry_names
from serbench.terminal.console import p_value, print_paged, text

MOST_SYSTEMS = 3
MOST_LADDERS = 2
MOST_LEVELS = 6
MOST_LEVELS_BESIDE_TESTS = 3
MOST_ROWS = 30
_TESTS = {"p_z_test": "p(z)", "p_speakers": "p(spk)"}


def print_matrices(out: Console, board: Board) -> None:
    heading = board.metric.heading
    if board.has_members:
        out.print()
        out.print(f"{heading} on each member", style="dim")
        columns = [(name, _shown(board, scores)) for name, scores in board.by_member.items()]
        _print_rows(out, board.by_member.index[:MOST_ROWS], columns)
    if len(board.tests) > 1:
        averaged = ", a ladder's levels averaged" if board.ladders else ""
        _print(out, board, f"{heading} by test condition{averaged}", board.with_best_case, {})
    elif _has_tests(board) and not board.ladders:
        _print(out, board, heading, board.by_condition, {})
    for test in board.ladders[:MOST_LADDERS]:
        scores = board.by_snr(test)
        most = MOST_LEVELS_BESIDE_TESTS if _has_tests(board) else MOST_LEVELS
        levels = scores.columns[np.unique(np.linspace(0, scores.shape[1] - 1, most).round().astype(int))]
        title = f"{heading} on {test} by SNR in dB" + f", with the mean of all {scores.shape[1]}" * (
            len(levels) < scores.shape[1]
        )
        _print(out, board, title, scores, {level: f"{level:g}" for level in levels})


def _has_tests(board: Board) -> bool:
    """With several test conditions there is no room for significance tests, and they are in tables/."""
    return len(board.tests) == 1 and board.cells["train"].nunique() > 1


def _print(out: Console, board: Board, title: str, scores: pd.DataFrame, shown: dict[Any, str]) -> None:
    """`shown` has the columns to print and their headings, if not all are."""
    columns = [(shown.get(column, str(column)), _shown(board, scores[column])) for column in shown or scores.columns]
    if scores.shape[1] > 1:
        columns.append(("mean", _shown(board, scores.mean(axis=1, skipna=False))))
    tested = _has_tests(board)
    if tested:
        found = board.significance
        columns.insert(0, ("patterns", found["train_patterns"].map("{:,}".format)))
        columns += [(name, found[column].map(p_value)) for column, name in _TESTS.items() if column in found]
    for system, entries in _sections(board, scores.index):
        out.print()
        out.print(text(f"{title}: {system}" if system else title, "dim"))
        _print_rows(out, entries[:MOST_ROWS], columns)
        if len(entries) > MOST_ROWS:
            out.print(f"and {len(entries) - MOST_ROWS:,} more in tables/", style="dim")
    if tested:
        z_test = "p(z): z-test on folds. " if "p_z_test" in board.significance else ""
        out.print(f"Worse than the largest set? {z_test}p(spk): t-test on speakers.", style="dim")


def _sections(board: Board, entries: pd.MultiIndex) -> Iterator[tuple[str, pd.MultiIndex]]:
    """A matrix for each of the leading systems; or one for them all, if they have a training set each."""
    systems = board.ranking.index.droplevel("train").unique()
    if len(entries) == len(systems) > 1:
        yield "", entries
        return
    for system in systems[:MOST_SYSTEMS]:
        others = f" ({len(systems) - MOST_SYSTEMS} more in tables/)" * (len(systems) > MOST_SYSTEMS)
        yield ", ".join(system) + others, entries[[entry[: len(SYSTEM)] == system for entry in entries]]


def _print_rows(out: Console, entries: pd.MultiIndex, columns: list[tuple[str, pd.Series]]) -> None:
    heading = "train" if len(entries.droplevel("train").unique()) == 1 < len(entries) else "entry"
    best = {row for row, entry in enumerate(entries) if entry[2] == BEST_CASE}
    print_paged(out, heading, entry_names(entries), [(name, cells[entries].tolist()) for name, cells in columns], best)


def _shown(board: Board, scores: pd.Series) -> pd.Series:
    metric = board.metric
    return scores.map(lambda score: "failed" if pd.isna(score) else metric.number.format(metric.scale * score))
