"""The tables and figures of one leaderboard."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from serbench.reporting.figures import OKABE_ITO, Curve, Figure, HeatMap, Panel, ResponseCurves, SnrCurves
from serbench.reporting.sheets import Sheet
from serbench.results.boards import Board, entry_names
from serbench.results.breakdowns import gap

MOST_CONFUSIONS = 12
MOST_HEAT_ROWS = 30
MOST_BROKEN_DOWN = 3
MOST_CLIPS = 40
PERCENT = "{:.2f}"
NO_INTERVAL = dict.fromkeys(["uar_low", "uar_high"], "no interval")


def board_sheets(board: Board, benchmark: dict[str, Any]) -> Iterator[Sheet]:
    yield _leaderboard(board)
    if board.has_members:
        yield Sheet(("uar_by_member",), "UAR on each member", board.by_member)
    if len(board.tests) > 1:
        yield _errors(board)
    for test in board.ladders:
        yield _errors_by_snr(board, test, benchmark)
    if board.cells["train"].nunique() > 1:
        yield Sheet(
            ("significance",),
            "Is the error higher than with the largest training set?",
            board.significance,
            formats={"train_patterns": "{:,}"},
            blanks=dict.fromkeys(board.significance, ""),
            note="One-tailed and uncorrected. The z-test takes folds and noisy copies for independent evidence, as"
            " Zhu-Zhou et al. (2022) do. The other is a paired t-test over speakers.",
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
    columns = ["rank", "uar", "uar_low", "uar_high", "tied", "p_leader", "accuracy", "precision", "f1", "fold_error"]
    return Sheet(
        ("leaderboard",),
        "Leaderboard" + ", with scores averaged over the test conditions" * (len(board.cells) > len(ranking)),
        ranking[columns].astype({"rank": "Int64"}),
        formats={"rank": "{}"},
        blanks=NO_INTERVAL | dict.fromkeys(["rank", "tied", "p_leader"], ""),
        note="Tied: cannot be told apart from the leader, by a paired test over speakers (p is corrected).",
    )


def _percent_with_mean(errors: pd.DataFrame) -> pd.DataFrame:
    return 100 * pd.concat([errors, errors.mean(axis=1, skipna=False).rename("mean")], axis=1)


def _errors(board: Board) -> Sheet:
    table = _percent_with_mean(board.errors_with_best_case)
    shown = table[table.index.droplevel("train").isin(board.ranking.index.droplevel("train").unique()[:1])]
    shown = (shown if len(shown) > 1 else table.loc[board.ranking.index]).head(MOST_HEAT_ROWS)
    scale = (0.0, 100.0)
    figure = HeatMap.of(
        f"{board.caption}\nError (%)", shown.set_axis(entry_names(shown.index)), ("Training", "Test"), "{:.1f}", scale
    )
    return Sheet(("errors",), "Error (%) by test condition", table, PERCENT, heat=scale, figure=figure)


def _errors_by_snr(board: Board, test: str, benchmark: dict[str, Any]) -> Sheet:
    errors = board.errors_by_snr(test)
    drawn = errors.dropna(how="all")
    figure = SnrCurves(f"{board.caption}, tested on {test}", list(drawn), _curves(board, drawn, benchmark))
    table = _percent_with_mean(errors.rename(columns="{:g} dB".format))
    return Sheet(
        ("errors_by_snr", test), f"Error (%) on {test} by SNR", table, PERCENT, figure=figure if len(drawn) else None
    )


def _curves(board: Board, errors: pd.DataFrame, benchmark: dict[str, Any]) -> list[Curve]:
    """The best entries stand out, among those that the experiment's `highlight` names if it names any."""
    experiment = benchmark["experiments"][board.first["experiment"]]
    named, stacks = experiment["highlight"], experiment["train"]
    chosen = [entry for entry in board.ranking.index if not named or entry[2] in named][: len(OKABE_ITO)]
    levels = {
        "+".join(stack): [db for name in stack for db in benchmark["conditions"][name]["snr_db"]] for stack in stacks
    }
    return [
        Curve(name, row, [level in levels[entry[2]] for level in errors.columns], entry in chosen)
        for name, entry, row in zip(entry_names(errors.index), errors.index, errors.to_numpy().tolist(), strict=True)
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
            table = breakdowns.by(column)
            table = pd.concat([table, gap(table).to_frame("gap (best less worst)").T]).rename_axis(column)
            yield Sheet(("by", column), f"{'Recall' if column == 'emotion' else 'UAR'} by {column}", table)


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
