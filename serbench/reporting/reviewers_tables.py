"""What reviewers ask of a leaderboard: curves, cost, robustness, calibration, hard clips and shortcuts."""

import math
from collections.abc import Iterator

import pandas as pd

from serbench.errors import count
from serbench.reporting.board_tables import curves_title, plain_curves
from serbench.reporting.columns import entries_of, entry_columns, marked_entries, score_columns, shared_by
from serbench.reporting.figures import OKABE_ITO, Curves, Reliability
from serbench.reporting.table import Column, Table, counts, labels, numbers
from serbench.reporting.wording import capitalised, figure_title, marked_name, metric_heading
from serbench.results.boards import Board
from serbench.results.corpus_comparison import NOT_RUN
from serbench.results.diagnosis import Diagnosis
from serbench.results.entries import Entry, mean_of, short_names
from serbench.results.names import without_folders
from serbench.results.sweeps import sweeps
from serbench.tasks.calibration import BINS

MOST_CLIPS = 200
LOGARITHMIC_RANGE = 50


def reviewers_tables(board: Board) -> Iterator[Table]:
    if not board.ran:
        return
    for option, scores in sweeps(board).items():
        yield _sweep(board, option, scores)
    yield from _cost(board)
    diagnosis = Diagnosis(board)
    if len(board.tests) > 1:
        yield _robustness(board, diagnosis)
    yield from _calibration(board, diagnosis)
    if diagnosis.has_labels and len(board.ran) > 1:
        yield _hard_clips(board, diagnosis.always_wrong())
    if not board.is_transfer and (shortcuts := diagnosis.shortcuts()):
        yield _shortcuts(board, shortcuts)


def _score(board: Board, entries: list[Entry]) -> Column:
    return numbers(board.metric.name, [board.scores[entry] for entry in entries], board.metric.title)


def _only_leading(board: Board, diagnosis: Diagnosis) -> list[str]:
    return [f"Of the first {len(diagnosis.leading)} systems."] if len(diagnosis.leading) < len(board.ran) else []


def _sweep(board: Board, option: str, scores: pd.DataFrame) -> Table:
    metric, values = board.metric, list(scores.columns)
    scores = scores.iloc[(-metric.sign * scores).min(axis=1).fillna(math.inf).argsort(kind="stable")]
    entries = entries_of(scores)
    columns = score_columns(scores.rename(columns=lambda value: f"{option}={value:g}"), metric, with_mean=False)
    is_logarithmic = values[0] > 0 and values[-1] / values[0] >= LOGARITHMIC_RANGE
    axis_names = (option, metric_heading(metric))
    return Table(
        ("sweep", option),
        f"{metric_heading(metric)} by {option}",
        [*entry_columns(entries), *(column.with_blanks(["-"] * len(entries)) for column in columns)],
        shared_by(entries),
        ["A value that is picked from this curve has been chosen on the test set. Use `tune` for a score to quote."],
        figure=Curves(curves_title(board, entries), axis_names, values, plain_curves(board, scores), is_logarithmic),
    )


def _cost(board: Board) -> Iterator[Table]:
    costs = board.costs
    if entries := [entry for entry in board.ran if entry.system in costs]:
        parameters, seconds = (
            [costs[entry.system][key] for entry in entries] for key in ("parameters", "seconds_per_second")
        )
        columns = [
            *marked_entries(board, entries),
            _score(board, entries),
            counts("parameters", parameters),
            numbers("seconds_per_second", seconds, "seconds per second of audio", "{:.2g}"),
        ]
        note = (
            "Parameters are the numbers that the fitted model and its encoder hold. Seconds are to extract features and"
            " predict, in one worker of the machine that ran it, and are rough."
        )
        yield Table(("cost",), "Cost", columns, shared_by(entries), [note])


def _robustness(board: Board, diagnosis: Diagnosis) -> Table:
    entries, usual, metric = diagnosis.leading, board.usual_test, board.metric
    before = [mean_of(board.cells_of(entry, test=usual)) for entry in entries]
    columns = [*marked_entries(board, entries), numbers(usual, before, blank=NOT_RUN)]
    for test in (test for test in board.tests if test != usual):
        after = [mean_of(board.cells_of(entry, test=test)) for entry in entries]
        losses = [metric.sign * (first - second) for first, second in zip(before, after, strict=True)]
        columns.append(numbers(f"{test}_loss", losses, f"{test}: loss", blank=NOT_RUN))
        if diagnosis.has_labels:
            shares = [diagnosis.unchanged_share(entry, test) for entry in entries]
            columns.append(numbers(f"{test}_unchanged", shares, f"{test}: unchanged", "{:.1%}", blank=""))
    notes = [f"Unchanged: the share of its predictions that are the same as on {usual}."] * diagnosis.has_labels
    title = f"Robustness: the loss in {metric.title} against {usual}"
    return Table(("robustness",), title, columns, shared_by(entries), [*notes, *_only_leading(board, diagnosis)])


def _calibration(board: Board, diagnosis: Diagnosis) -> Iterator[Table]:
    if not (calibrations := dict(diagnosis.calibrations())):
        return
    entries = list(calibrations)
    errors = numbers("ece", [each.error for each in calibrations.values()], "calibration error (ECE)")
    drawn = list(zip(short_names(entries), calibrations.values(), strict=True))[: len(OKABE_ITO)]
    curves = {name: (each.confidence.tolist(), each.accuracy.tolist()) for name, each in drawn}
    note = f"ECE is the mean gap between confidence and accuracy in {BINS} bins. Only probabilities have one."
    yield Table(
        ("calibration",),
        f"Calibration on {board.usual_test}",
        [*marked_entries(board, entries), _score(board, entries), errors],
        shared_by(entries),
        [note, *_only_leading(board, diagnosis)],
        figure=Reliability(
            curves_title(board, entries, f"{figure_title(board)}, tested on {board.usual_test}"), curves
        ),
    )


def _hard_clips(board: Board, clips: pd.DataFrame) -> Table:
    shown = clips.head(MOST_CLIPS)
    columns = [
        labels("corpus", shown["corpus"], is_shown=shown["corpus"].nunique() > 1),
        labels("utterance", without_folders(shown["utterance"]), "clip"),
        numbers("speaker", shown["speaker"]),
        numbers("truth", shown["truth"], "label"),
        numbers("answer", shown["answer"], "commonest answer"),
        numbers("share", shown["share"], "its share", "{:.0%}"),
    ]
    found = f"All {len(board.ran):,} systems miss {count(len(clips), 'clip')} on {board.usual_test}."
    rest = f" These are the {MOST_CLIPS} that they most agree on." if len(shown) < len(clips) else ""
    return Table(("hard_clips",), "The clips that every system gets wrong", columns, found + rest)


def _shortcuts(board: Board, shortcuts: dict[str, float]) -> Table:
    metric, leader = board.task.default_metric, board.ran[0]
    rows = {f"{clue} alone": score for clue, score in shortcuts.items()}
    rows[marked_name(board, leader)] = mean_of(board.cells_of(leader, test=board.usual_test), metric.name)
    rows["chance"] = board.chance
    columns = [labels("clue", rows, "from"), numbers(metric.name, rows.values(), capitalised(metric.title), blank="")]
    note = (
        "In five folds of the tested clips. A score well above chance means that the clue gives the label away. The"
        " speaker's is on known speakers, so it matters where training and test share them."
    )
    return Table(("shortcuts",), "Shortcuts", columns, notes=[note])
