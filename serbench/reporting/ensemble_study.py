"""Whether two systems suit an ensemble: a table and figures, for an experiment with `keep_scores`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from serbench.reporting.figures import Figures, Panel, ResponseCurves
from serbench.reporting.table import Table, labels, numbers
from serbench.reporting.wording import figure_title
from serbench.results.agreement import agreement, responses
from serbench.results.boards import Board

PART = "Ensemble study: do the systems err on different clips?"
MOST_CLASSES = 12
MOST_CLIPS = 40
HEADINGS = {
    "both_right": "both",
    "only_first_right": "only A",
    "only_second_right": "only B",
    "both_wrong": "neither",
    "first_runner_up": "A's near misses",
    "second_runner_up": "B's near misses",
}


def agreement_tables(board: Board) -> Iterator[Table]:
    if (pairs := agreement(board)).empty:
        return
    alike = [labels(key, pairs[key], is_shown=pairs[key].nunique() > 1) for key in ("features", "train", "test")]
    levels = numbers("snr_db", pairs["snr_db"], "SNR", "{:g}", blank="")
    levels = replace(levels, is_shown=pairs["snr_db"].nunique() > 1)
    shares = [numbers(key, pairs[key], heading, "{:.1%}", blank="") for key, heading in HEADINGS.items()]
    shared = [column.texts[0] for column in alike if not column.is_shown and column.texts[0] not in ("clean", "")]
    yield Table(
        ("agreement",),
        "Who is right, as shares of all predictions",
        [*alike, labels("first", pairs["first"], "A"), labels("second", pairs["second"], "B"), levels, *shares],
        f"All with {', '.join(shared)}." if shared else "",
        ["Near misses: the share of its own mistakes in which the truth was its second choice."],
        part=PART,
    )


def score_curves(board: Board) -> Figures:
    """For the board's first setting: a figure per class, of its clips in the first fold that has any."""
    for alike, by_name in islice(responses(board), 1):
        answers = next(iter(by_name.values())).answers
        for truth in np.unique(answers.truth)[:MOST_CLASSES]:
            name, rows = answers.names[truth], np.flatnonzero(answers.truth == truth)
            shown = rows[answers.fold[rows] == answers.fold[rows].min()][:MOST_CLIPS]
            panels = []
            for classifier, its in by_name.items():
                scores = dict(zip(answers.names, its.scores[shown].T.tolist(), strict=True))
                panels.append(Panel(classifier, scores, (~its.is_right[shown]).tolist()))
            subject = f"{alike.features}, {alike.train} -> {alike.test}: clips of {name} in one fold".lstrip(", ")
            yield ("responses", name), PART, ResponseCurves(f"{figure_title(board)}\n{subject}", name, panels)
