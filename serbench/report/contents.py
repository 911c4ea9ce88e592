"""Which tables and figures a run has, by file name."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from typing import Any, TypeVar

import pandas as pd

from serbench.report.figures import OKABE_ITO, Confusion, Curve, Figure, Panel, ResponseCurves, SnrCurves
from serbench.results.boards import Board, entry_names
from serbench.results.results import Results

MOST_CONFUSIONS = 12  # per leaderboard

MOST_CLIPS = 40

T = TypeVar("T")


def tables_of(results: Results) -> dict[str, pd.DataFrame]:
    return _named(results, _tables)


def figures_of(results: Results) -> dict[str, Figure]:
    return _named(results, lambda board: _figures(board, results.record["benchmark"]))


def _named(results: Results, items: Callable[[Board], Iterator[tuple[list[str], T]]]) -> dict[str, T]:
    """Names such as `stage3-emodb-confusion-base40`, with the split if the experiment has several."""
    named: dict[str, T] = {}
    for board in results.boards:
        experiment, split = board.first["experiment"], board.first["split"]
        corpora = dict.fromkeys([board.first["train_corpus"], board.first["test_corpus"]])
        splits = [split] if len(results.record["benchmark"]["experiments"][experiment]["split"]) > 1 else []
        for words, item in items(board):
            stem = "-".join(map(_slug, [experiment, *corpora, *splits, *words]))
            names = chain([stem], (f"{stem}-{copy}" for copy in count(2)))
            named[next(name for name in names if name not in named)] = item
    return named


def _tables(board: Board) -> Iterator[tuple[list[str], pd.DataFrame]]:
    yield ["leaderboard"], board.ranking.astype({"rank": "Int64"})
    if board.has_members:
        yield ["uar_by_member"], board.by_member
    if len(board.tests) > 1:
        yield ["errors"], _with_mean(board.errors_with_best_case)
    for test in board.ladders:
        yield ["errors_by_snr", test], _with_mean(board.errors_by_snr(test).rename(columns="{:g} dB".format))
    if not board.agreement.empty:
        yield ["agreement"], board.agreement.set_index("features")
    if board.cells["train"].nunique() > 1:
        yield ["significance"], board.significance


def _with_mean(errors: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([errors, errors.mean(axis=1, skipna=False).rename("mean")], axis=1)


def _figures(board: Board, benchmark: dict[str, Any]) -> Iterator[tuple[list[str], Figure]]:
    shared = " (speakers shared with training)" if board.first["speakers_shared"] else ""
    for test in board.ladders:
        errors = board.errors_by_snr(test).dropna(how="all")
        if len(errors):
            title = f"{board.title}, tested on {test}{shared}"
            yield ["errors_by_snr", test], SnrCurves(title, errors.columns.tolist(), _curves(board, errors, benchmark))
    yield from _response_figures(board, board.title + shared)
    leader = board.ranking.index[0]
    for test in board.tests[:MOST_CONFUSIONS]:
        if not (shares := board.confusion(leader, test)).empty:
            title = f"{board.title}, tested on {test}{shared}\n{leader[0]}, {leader[1]}, trained on {leader[2]}"
            yield ["confusion", test], Confusion(title, list(shares.index), list(shares), shares.to_numpy().tolist())


def _response_figures(board: Board, title: str) -> Iterator[tuple[list[str], Figure]]:
    """For the board's first setting: a figure per emotion, of its clips in the first fold that has any."""
    for setting, responses in islice(board.responses(), 1):
        predictions = next(iter(responses.values())).predictions
        for emotion, rows in islice(predictions.groupby("emotion"), MOST_CONFUSIONS):
            shown = rows.index[rows["fold"] == rows["fold"].min()][:MOST_CLIPS]
            panels = [
                Panel(name, own.scores.loc[shown].to_dict("list"), (~own.right[shown]).tolist())
                for name, own in responses.items()
            ]
            subject = f"{setting['features']}, {setting['train']} -> {setting['test']}: clips of {emotion} in one fold"
            yield ["responses", emotion], ResponseCurves(f"{title}\n{subject}", emotion, panels)


def _curves(board: Board, errors: pd.DataFrame, benchmark: dict[str, Any]) -> list[Curve]:
    """The best entries stand out, among those that the experiment's `highlight` names if it names any."""
    experiment = benchmark["experiments"][board.first["experiment"]]
    named, stacks = experiment["highlight"], experiment["train"]
    chosen = [entry for entry in board.ranking.index if not named or entry[2] in named][: len(OKABE_ITO)]
    levels = {
        "+".join(stack): [level for name in stack for level in benchmark["conditions"][name]["snr_db"]]
        for stack in stacks
    }
    return [
        Curve(name, row.tolist(), errors.columns.isin(levels[entry[2]]).tolist(), entry in chosen)
        for name, (entry, row) in zip(entry_names(errors.index), errors.iterrows(), strict=True)
    ]


def _slug(text: str) -> str:
    """Safe as part of a file name on any system."""
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:40] or "_"
