"""The main tables of one leaderboard. To add one, yield it from `main_tables`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from serbench.reporting.columns import (
    entries_of,
    entry_columns,
    heat_of,
    marked_entries,
    scale_of,
    score_columns,
    shared_by,
    with_changes,
)
from serbench.reporting.figures import OKABE_ITO, Curve, Curves, Heat, HeatMap
from serbench.reporting.table import FAILED, Column, Emphasis, Table, counts, intervals, numbers, p_values
from serbench.reporting.wording import PRETRAINED, figure_title, metric_heading
from serbench.results.boards import Board
from serbench.results.corpus_comparison import NOT_RUN
from serbench.results.entries import Entry, short_names, telling_apart
from serbench.results.training_sets import BEST_CASE, against_largest, best_case, matched_scores

MOST_HEAT_ROWS = 30
MOST_TUNED = 10
TERMINAL_METRICS = 3
TERMINAL_LEVELS = 6
TERMINAL_LADDERS = 2
SNR_AXIS = "SNR of the test (dB)"
TIED = "= cannot be told apart from the leader (paired over speakers, corrected)."
Z_TEST = "p(z): a z-test that takes folds and noisy copies as independent, as in Zhu-Zhou et al. (2022)."


def main_tables(board: Board) -> Iterator[Table]:
    """Those that the terminal shows too."""
    yield _leaderboard(board)
    if len(board.task.targets) > 1:
        yield _side_by_side(board, "rating", "for each rating", board.by("target", board.task.targets))
    if len((by_member := board.by_member).columns):
        yield _side_by_side(board, "member", "on each member", by_member)
    if len(board.tests) > 1:
        yield _by_condition(board)
    for position, test in enumerate(board.ladders):
        table = _by_snr(board, test)
        yield table if position < TERMINAL_LADDERS else replace(table, terminal_rows=0)
    if len(board.experiment["train_share"]) > 1 and not board.by_share.empty:
        yield _learning_curves(board)
    if len({(entry.train, entry.train_share) for entry in board.entries if entry.train}) > 1:
        yield _significance(board)


def _leaderboard(board: Board) -> Table:
    ranking, metric, entries = board.ranking, board.metric, board.entries
    score = replace(numbers(metric.name, ranking["score"], metric.full_title), short=metric.title)
    names = marked_entries(board, entries)
    if metric.has_chance and pd.notna(board.chance):
        score = replace(score, foot=f"{board.chance:.3f}")
        first_shown = next(position for position, column in enumerate(names) if column.is_shown)
        names[first_shown] = replace(names[first_shown], foot="chance")
    interval = intervals((f"{metric.name}_low", f"{metric.name}_high"), ranking["score_low"], ranking["score_high"])
    interval = replace(interval, texts=[*interval.texts[: len(board.ran)], *[""] * (len(entries) - len(board.ran))])
    over_seeds = [numbers("seed_sd", ranking["seed_sd"], "SD", blank="")] if len(board.seeds) > 1 else []
    others = [other for other in board.task.metrics.values() if other is not metric]
    beside = [
        replace(
            numbers(other.name, ranking[other.name], other.full_title, blank=""), short=other.short or other.title
        ).as_detail(position >= TERMINAL_METRICS)
        for position, other in enumerate(others)
    ]
    emphasis: dict[int, Emphasis] = {row: "best" for row, rank in enumerate(ranking["rank"]) if rank == 1}
    emphasis |= dict.fromkeys(range(len(board.ran), len(entries)), "failed")
    is_sweep = telling_apart(entries) == ["train"] and len(entries) > 10  # whose matrix shows it whole
    return Table(
        ("leaderboard",),
        "",
        [
            _ranks(ranking),
            *names,
            score,
            *over_seeds,
            interval,
            p_values("p_leader", ranking["p_leader"]).as_detail(),
            *beside,
        ],
        shared_by(entries),
        notes=[
            *([TIED] if ranking["tied"].any() else []),
            *([f"pretrained: {PRETRAINED}"] if any(map(board.is_pretrained, entries)) else []),
            *_tuning_notes(board),
        ],
        emphasis=emphasis,
        terminal_rows=3 if is_sweep else Table.terminal_rows,
    )


def _score_columns(board: Board, scores: pd.DataFrame, with_mean: bool) -> list[Column]:
    """With their entries' names and marks."""
    entries = entries_of(scores)
    is_partial = [entry in board.cells_by_entry and board.is_partial(entry) for entry in entries]
    blanks = [NOT_RUN if partial else FAILED for partial in is_partial]
    columns = [column.with_blanks(blanks) for column in score_columns(scores, board.metric, with_mean)]
    return [*marked_entries(board, entries), *columns]


def _ranks(ranking: pd.DataFrame) -> Column:
    ranks, tied = ranking["rank"].astype("Int64"), ranking["tied"]
    texts = [
        ("=" if is_tied else "") + ("-" if pd.isna(rank) else str(rank))
        for rank, is_tied in zip(ranks, tied.fillna(False), strict=True)
    ]
    return Column("rank", texts, {"rank": ranks.tolist(), "tied": tied.tolist()}, short="#")


def _tuning_notes(board: Board) -> list[str]:
    entries = list(board.cells_by_entry)
    chosen = zip(short_names(entries), (board.cells_of(entry)[0]["tuned"] for entry in entries), strict=True)
    return [f"{name} chose {settings}" for name, settings in chosen if settings][:MOST_TUNED]


def _side_by_side(board: Board, word: str, phrase: str, scores: pd.DataFrame) -> Table:
    scores = scores.loc[board.entries]
    return Table(
        (f"{board.metric.name}_by_{word}",),
        f"{metric_heading(board.metric)} {phrase}",
        _score_columns(board, scores, with_mean=False),
        shared_by(board.entries),
    )


def _leading_systems_first(board: Board, scores: pd.DataFrame) -> pd.DataFrame:
    """Each system's training sets stay in the order of the benchmark file."""
    systems = list(dict.fromkeys(entry.system for entry in board.entries))
    place = {system: position for position, system in enumerate(systems)}
    return scores.iloc[np.argsort([place[entry.system] for entry in entries_of(scores)], kind="stable")]


def _by_condition(board: Board) -> Table:
    metric = board.metric
    scores = _leading_systems_first(board, pd.concat([board.by_condition, best_case(board)]))
    entries = entries_of(scores)
    heat = heat_of(board, scores, ("System and training set", "Test condition"), scale_of(metric))
    changes = scale_of(metric) * _changes_from_matched(board, scores)
    columns = _score_columns(board, scores, with_mean=True)
    for position, test in enumerate(scores, len(columns) - len(scores.columns) - 1):
        form = "{:+.2f}" if metric.in_per_cent else "{:+.3f}"
        columns[position] = with_changes(columns[position], changes[test].tolist(), form)
    has_best_case = any(entry.train == BEST_CASE for entry in entries)
    return Table(
        (metric.file_word or f"{metric.name}_by_condition",),
        f"{metric_heading(metric)} by test condition{', with SNR levels averaged' if board.ladders else ''}",
        columns,
        shared_by(entries),
        notes=[f"{BEST_CASE}: trained on the very condition that is tested."] if has_best_case else [],
        emphasis={row: "aside" for row, entry in enumerate(entries) if entry.train == BEST_CASE},
        heat=heat,
        figure=_condition_map(board, scores, changes, heat),
    )


def _changes_from_matched(board: Board, scores: pd.DataFrame) -> pd.DataFrame:
    """Each score less that of the same system trained on the tested condition. NaN if the run has none."""
    matched = matched_scores(board)
    baselines = [
        [
            np.nan if entry.train in (test, BEST_CASE) else matched.get((entry.system, entry.train_share, test), np.nan)
            for test in scores
        ]
        for entry in entries_of(scores)
    ]
    return scores - np.array(baselines)


def _condition_map(board: Board, scores: pd.DataFrame, changes: pd.DataFrame, heat: Heat) -> HeatMap:
    """The leading system's training sets; or every entry, if each system has only one."""
    whole = [entry for entry in board.entries if not board.is_partial(entry)] or board.entries
    of_leader = scores[[entry.system == board.entries[0].system for entry in entries_of(scores)]]
    shown = (of_leader if len(of_leader) > 1 else scores.loc[whole]).head(MOST_HEAT_ROWS)
    changes, entries = changes.loc[shown.index], entries_of(shown)
    shown = scale_of(board.metric) * pd.concat([shown, shown.mean(axis=1, skipna=False).rename("mean")], axis=1)
    form = "{:.1f}" if board.metric.in_per_cent else "{:.2f}"
    changes = pd.concat([changes, pd.Series(np.nan, changes.index)], axis=1)
    return HeatMap.of(curves_title(board, entries), shown.set_axis(short_names(entries)), heat, form, changes)


def _by_snr(board: Board, test: str) -> Table:
    metric, scores = board.metric, _leading_systems_first(board, board.by_snr(test))
    entries = entries_of(scores)
    columns = _score_columns(board, scores.rename(columns="{:g} dB".format), with_mean=True)
    names = [column for column in columns if column.is_label]
    *levels, mean = columns[len(names) :]
    in_terminal = np.linspace(0, len(levels) - 1, TERMINAL_LEVELS).round()
    levels = [column.as_detail(position not in in_terminal) for position, column in enumerate(levels)]
    drawn = scale_of(metric) * scores.dropna(how="all")
    title = curves_title(board, entries, f"{figure_title(board)}, tested on {test}")
    return Table(
        (f"{metric.file_word or metric.name}_by_snr", test),
        f"{metric_heading(metric)} on {test} by SNR, with the mean of all {len(levels)} levels",
        [*names, *levels, mean],
        shared_by(entries),
        figure=Curves(title, (SNR_AXIS, metric_heading(metric)), list(drawn), _curves(board, drawn))
        if len(drawn)
        else None,
    )


def _curves(board: Board, scores: pd.DataFrame) -> list[Curve]:
    """The best entries stand out, among those that the experiment's `highlight` names if it names any."""
    conditions, named = board.run.record["benchmark"]["conditions"], board.experiment["highlight"]
    chosen = [entry for entry in board.entries if not named or entry.train in named][: len(OKABE_ITO)]
    trained_levels = {
        "+".join(stack): [level for name in stack for level in conditions[name]["snr_db"]]
        for stack in board.experiment["train"]
    }
    entries = entries_of(scores)
    return [
        Curve(name, row, [level in trained_levels.get(entry.train, ()) for level in scores.columns], entry in chosen)
        for name, entry, row in zip(short_names(entries), entries, scores.to_numpy().tolist(), strict=True)
    ]


def plain_curves(board: Board, scores: pd.DataFrame) -> list[Curve]:
    """For rows that are best first. A lone curve has its whole name."""
    names = short_names(entries_of(scores))
    return [
        Curve(name, (scale_of(board.metric) * row).tolist(), None, position < len(OKABE_ITO))
        for position, (name, row) in enumerate(zip(names, scores.to_numpy(), strict=True))
    ]


def curves_title(board: Board, entries: list[Entry], title: str = "") -> str:
    """With what the curves' names leave out."""
    doubts = "Some are pretrained." if any(map(board.is_pretrained, entries)) else ""
    return f"{title or figure_title(board)}\n{shared_by(entries)} {doubts}".strip()


def _learning_curves(board: Board) -> Table:
    metric, scores = board.metric, board.by_share
    entries, shares = entries_of(scores), [100 * share for share in scores.columns]
    axis_names = ("Training speakers (%)", metric_heading(metric))
    columns = score_columns(scores.set_axis([f"{share:g}%" for share in shares], axis=1), metric, with_mean=False)
    return Table(
        ("learning_curve",),
        f"{metric_heading(metric)} by the share of the training speakers",
        [*entry_columns(entries)[:-1], *columns],
        shared_by(entries),
        figure=Curves(curves_title(board, entries), axis_names, shares, plain_curves(board, scores)),
    )


def _significance(board: Board) -> Table:
    tests = _leading_systems_first(board, against_largest(board))
    entries = entries_of(tests)
    columns = [
        *marked_entries(board, entries),
        counts("train_patterns", tests["train_patterns"], "training examples"),
        numbers("reference", tests["reference"]).as_detail(),
    ]
    notes = ["p(spk): paired over speakers, one-tailed and uncorrected."]
    if board.metric.by_fold:
        columns += [numbers("z", tests["z"], blank="").as_detail(), p_values("p_z_test", tests["p_z_test"], "p(z)")]
        notes.append(Z_TEST)
    return Table(
        ("significance",),
        f"Is the {board.metric.title} worse than with the largest training set?",
        [*columns, p_values("p_speakers", tests["p_speakers"], "p(spk)")],
        shared_by(entries),
        notes,
        terminal_rows=Table.terminal_rows if len(board.tests) == 1 else 0,
    )
