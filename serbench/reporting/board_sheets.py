"""The tables and figures of one leaderboard."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from serbench.reporting.figures import OKABE_ITO, Curve, Figure, HeatMap, Panel, ResponseCurves, SnrCurves
from serbench.reporting.sheets import Sheet
from serbench.results.boards import Board, entry_names
from serbench.results.metrics import METRICS, Metric

MOST_CONFUSIONS = 12
MOST_HEAT_ROWS = 30
MOST_BROKEN_DOWN = 3
MOST_CLIPS = 40
Z_TEST = " The z-test takes folds and noisy copies for independent evidence, as Zhu-Zhou et al. (2022) do."
NO_INTERVAL = dict.fromkeys(["uar_low", "uar_high", "score_low", "score_high"], "no interval")


def board_sheets(board: Board, benchmark: dict[str, Any]) -> Iterator[Sheet]:
    metric = board.metric
    yield _leaderboard(board)
    if board.has_members:
        yield Sheet(
            (f"{metric.name}_by_member",),
            f"{metric.heading} on each member",
            metric.scale * board.by_member,
            metric.number,
        )
    if len(board.tests) > 1:
        yield _by_condition(board)
    for test in board.ladders:
        yield _by_snr(board, test, benchmark)
    if board.cells["train"].nunique() > 1:
        yield Sheet(
            ("significance",),
            f"Is the {metric.title} worse than with the largest training set?",
            board.significance,
            formats={"train_patterns": "{:,}"},
            blanks=dict.fromkeys(board.significance, ""),
            note="One-tailed, uncorrected, and paired over speakers." + (Z_TEST if metric.is_error else ""),
        )
    if not board.agreement.empty:
        yield Sheet(
            ("agreement",),
            "Who is right, as shares of all predictions",
            board.agreement.set_index(["features", "train", "test", "first", "second"]),
            formats={"snr_db": "{:g}"},
            blanks=dict.fromkeys(board.agreement, ""),
            note="A runner-up share is of that classifier's own mistakes: those in which the truth scored second.",
        )
    yield from _confusions(board)
    yield from _breakdowns(board)


def _leaderboard(board: Board) -> Sheet:
    ranking = board.ranking
    ranked = board.metric.name
    interval = {"score_low": f"{ranked}_low", "score_high": f"{ranked}_high"}
    columns = ["rank", ranked, *interval, "tied", "p_leader", *(name for name in METRICS if name != ranked)]
    return Sheet(
        ("leaderboard",),
        "Leaderboard" + ", with scores averaged over the test conditions" * (len(board.cells) > len(ranking)),
        ranking[columns].astype({"rank": "Int64"}).rename(columns=interval),
        formats={"rank": "{}"},
        blanks=dict.fromkeys(interval.values(), "no interval") | dict.fromkeys(["rank", "tied", "p_leader"], ""),
        note="Tied: cannot be told apart from the leader, by a paired test over speakers (p is corrected).",
    )


def _with_mean(scores: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    return metric.scale * pd.concat([scores, scores.mean(axis=1, skipna=False).rename("mean")], axis=1)


def _by_condition(board: Board) -> Sheet:
    metric = board.metric
    table = _with_mean(board.with_best_case, metric)
    shown = table[table.index.droplevel("train").isin(board.ranking.index.droplevel("train").unique()[:1])]
    shown = (shown if len(shown) > 1 else table.loc[board.ranking.index]).head(MOST_HEAT_ROWS)
    scale, number = (0.0, metric.scale), "{:.1f}" if metric.is_error else "{:.2f}"
    title = f"{board.caption}\n{metric.heading}"
    figure = HeatMap.of(title, shown.set_axis(entry_names(shown.index)), ("Training", "Test"), number, scale)
    word = "errors" if metric.is_error else f"{metric.name}_by_condition"
    return Sheet((word,), f"{metric.heading} by test condition", table, metric.number, heat=scale, figure=figure)


def _by_snr(board: Board, test: str, benchmark: dict[str, Any]) -> Sheet:
    metric, scores = board.metric, board.by_snr(test)
    drawn = metric.scale * scores.dropna(how="all")
    curves = _curves(board, drawn, benchmark)
    figure = SnrCurves(f"{board.caption}, tested on {test}", metric.heading, list(drawn), curves) if curves else None
    table = _with_mean(scores.rename(columns="{:g} dB".format), metric)
    word = "errors_by_snr" if metric.is_error else f"{metric.name}_by_snr"
    return Sheet((word, test), f"{metric.heading} on {test} by SNR", table, metric.number, figure=figure)


def _curves(board: Board, scores: pd.DataFrame, benchmark: dict[str, Any]) -> list[Curve]:
    """The best entries stand out, among those that the experiment's `highlight` names if it names any."""
    experiment = benchmark["experiments"][board.first["experiment"]]
    named, stacks = experiment["highlight"], experiment["train"]
    chosen = [entry for entry in board.ranking.index if not named or entry[2] in named][: len(OKABE_ITO)]
    levels = {
        "+".join(stack): [db for name in stack for db in benchmark["conditions"][name]["snr_db"]] for stack in stacks
    }
    return [
        Curve(name, row, [level in levels[entry[2]] for level in scores.columns], entry in chosen)
        for name, entry, row in zip(entry_names(scores.index), scores.index, scores.to_numpy().tolist(), strict=True)
    ]


def _confusions(board: Board) -> Iterator[Sheet]:
    leader = board.ranking.index[0]
    for test in board.tests[:MOST_CONFUSIONS]:
        if not (shares := board.confusion(leader, test)).empty:
            title = f"{board.caption}, tested on {test}\n{leader[0]}, {leader[1]}, trained on {leader[2]}"
            figure = HeatMap.of(title, shares, ("True", "Predicted"), "{:.2f}", (0, 1))
            yield Sheet(
                ("confusion", test), f"The leader's confusions on {test}", shares, "{:.2f}", heat=(0, 1), figure=figure
            )


def _breakdowns(board: Board) -> Iterator[Sheet]:
    if breakdowns := board.breakdowns(MOST_BROKEN_DOWN):
        for column in breakdowns.usual_columns:
            breakdown = breakdowns.in_full(column)
            table = breakdown.table.set_index(["entry", "group"]).rename_axis(["entry", column])
            blanks = dict.fromkeys(table, "") | NO_INTERVAL
            title = f"{'Recall' if column == 'emotion' else 'UAR'} by {column}. {breakdown.note}".rstrip(". ")
            yield Sheet(("by", column), title, table, formats={"speakers": "{:,}", "clips": "{:,}"}, blanks=blanks)


def response_figures(board: Board) -> Iterator[tuple[tuple[str, ...], Figure]]:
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
            yield ("responses", emotion), ResponseCurves(f"{board.caption}\n{subject}", emotion, panels)
