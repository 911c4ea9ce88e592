"""The tables that span an experiment's corpora."""

from collections.abc import Iterator

from serbench.errors import count
from serbench.reporting.columns import entry_columns, heat_range, shared_by
from serbench.reporting.figures import HeatMap
from serbench.reporting.table import FAILED, Table, labels, numbers
from serbench.reporting.wording import capitalised, corpus_title, system_name
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.entries import Entry

MOST_MATRICES = 6
TERMINAL_MATRICES = 4


def corpus_tables(comparison: CorpusComparison) -> Iterator[Table]:
    yield _mean_ranks(comparison)
    if comparison.is_matrix:
        for position, (entry, test) in enumerate(comparison.leading(MOST_MATRICES)):
            yield _matrix(comparison, entry, test, in_terminal=position < TERMINAL_MATRICES)


def _mean_ranks(comparison: CorpusComparison) -> Table:
    ranks, metric, entries = comparison.mean_ranks, comparison.metric, comparison.entries
    unranked = [FAILED if comparison.has_failed(entry) else "-" for entry in entries]
    mean = numbers(f"mean_{metric.name}", ranks["mean_score"], f"mean {metric.title}").with_blanks(unranked)
    columns = [
        *entry_columns(entries),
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
    rows = 10 if len(entries) > 1 or comparison.is_matrix else 0
    return Table(("mean_rank",), title, columns, shared_by(entries), notes, terminal_rows=rows)


def _matrix(comparison: CorpusComparison, entry: Entry, test: str, in_terminal: bool) -> Table:
    matrix, metric, first = comparison.matrix(entry, test), comparison.metric, comparison.boards[0]
    title = f"{capitalised(metric.title)} across corpora: {system_name(entry)}"
    if entry.is_augmented or first.tests != ["clean"]:
        title += f", {entry.train or 'untrained'} -> {test}"
    heat = heat_range(matrix, metric)
    caption = corpus_title(first.setting.experiment, comparison.synthetic)
    names = (entry.features, entry.classifier) if entry.is_plain_pair else (entry.system,)
    boards = [board for board in comparison.boards if entry in board.cells_by_entry]
    met = dict.fromkeys(board.setting.test_corpus for board in boards if board.is_contaminated(entry))
    return Table(
        ("cross_corpus", *names, test),
        title,
        [labels("train_corpus", matrix.index, "train \\ test"), *(numbers(*column) for column in matrix.items())],
        notes=[f"It was trained on {', '.join(met)}."] if met else [],
        heat=heat,
        figure=HeatMap.of(f"{caption}\n{title}", matrix, ("Training corpus", "Test corpus"), "{:.2f}", heat),
        terminal_rows=Table.terminal_rows if in_terminal else 0,
    )
