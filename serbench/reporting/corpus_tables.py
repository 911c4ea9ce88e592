"""The tables that span an experiment's corpora."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from serbench.errors import count
from serbench.reporting.columns import entry_columns, heat_of, shared_by, with_changes
from serbench.reporting.figures import HeatMap
from serbench.reporting.table import FAILED, Table, labels, numbers
from serbench.reporting.wording import capitalised, caveats, marks_over
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.entries import Entry

MOST_MATRICES = 6
TERMINAL_MATRICES = 1


def corpus_tables(comparison: CorpusComparison) -> Iterator[Table]:
    yield _mean_ranks(comparison)
    if comparison.is_matrix:
        for position, (entry, test) in enumerate(comparison.leading(MOST_MATRICES)):
            yield _matrix(comparison, entry, test, in_terminal=position < TERMINAL_MATRICES)


def _mean_ranks(comparison: CorpusComparison) -> Table:
    ranks, metric, entries = comparison.mean_ranks, comparison.metric, comparison.entries
    doubts = [marks_over(comparison.boards, entry) for entry in entries]
    unranked = [FAILED if comparison.has_failed(entry) else "-" for entry in entries]
    mean = numbers(f"mean_{metric.name}", ranks["mean_score"], f"mean {metric.title}").with_blanks(unranked)
    columns = [
        *entry_columns(entries),
        labels("note", doubts, is_shown=any(doubts)),
        numbers("mean_rank", ranks["mean_rank"], "mean rank", "{:.2f}", blank="-"),
        mean.as_detail(bool(comparison.tested_both_ways)),
    ]
    notes = []
    if comparison.tested_both_ways:
        for word, is_transfer in (("within", False), ("across", True)):
            scores = [comparison.mean_score(entry, is_transfer) for entry in entries]
            columns.append(numbers(f"{metric.name}_{word}", scores, f"{metric.title} {word}").with_blanks(unranked))
        if metric.has_chance:
            notes.append(f"Chance is {comparison.boards[0].chance:.3f}.")
    title = f"Mean rank over {count(comparison.cell_count, 'cell')}"
    return Table(("mean_rank",), title, columns, shared_by(entries), notes, terminal_rows=0)


def _matrix(comparison: CorpusComparison, entry: Entry, test: str, in_terminal: bool) -> Table:
    matrix, metric, first = comparison.matrix(entry, test), comparison.metric, comparison.boards[0]
    title = f"{capitalised(metric.title)} across corpora: {entry.system}"
    if entry.is_augmented or first.tests != ["clean"]:
        title += f", {entry.train or 'untrained'} -> {test}"
    if doubts := marks_over(comparison.boards, entry):
        title += f" ({doubts})"
    heat = heat_of(first, matrix, ("Training corpus", "Test corpus"))
    changes = _changes_from_diagonal(matrix)
    caption = "; ".join(filter(None, [first.setting.experiment, caveats(comparison.boards)]))
    names = (entry.features, entry.classifier) if entry.is_plain_pair else (entry.system,)
    boards = [board for board in comparison.boards if entry in board.cells_by_entry]
    met = dict.fromkeys(board.setting.test_corpus for board in boards if board.is_contaminated(entry))
    columns = [
        with_changes(numbers(name, scores), changes[name].tolist(), "{:+.3f}") for name, scores in matrix.items()
    ]
    return Table(
        ("cross_corpus", *names, test),
        title,
        [labels("train_corpus", matrix.index, "train \\ test"), *columns],
        notes=[f"It was trained on {', '.join(met)}."] if met else [],
        heat=heat,
        figure=HeatMap.of(f"{caption}\n{title}", matrix, heat, "{:.2f}", changes),
        terminal_rows=Table.terminal_rows if in_terminal else 0,
        part="Training corpus by test corpus, for the leading systems",
    )


def _changes_from_diagonal(matrix: pd.DataFrame) -> pd.DataFrame:
    """Each score less that of training on the tested corpus. NaN on the diagonal, and where there is none."""
    scores = matrix.apply(pd.to_numeric, errors="coerce")
    diagonal = [scores.loc[name, name] if name in scores.index else math.nan for name in scores]
    return (scores - diagonal).mask(np.equal.outer(list(scores.index), list(scores.columns)))
