"""An experiment's main table, with the sentences that go with it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from serbench.errors import count, some_of
from serbench.reporting import wording
from serbench.reporting.columns import entry_columns, shared_by
from serbench.reporting.table import FAILED, Column, Table, labels
from serbench.results.boards import Board
from serbench.results.corpus_comparison import NOT_RUN
from serbench.results.entries import Entry, naming, telling_apart
from serbench.results.summary import Scores, Summary
from serbench.tasks.metric import Metric

MOST_NAMED = 3
TERMINAL_ROWS = 15
TIED, PRETRAINED, UNAUDITED, CONTAMINATED, SUBSET = "†‡§¶*"
LEGEND = {
    TIED: "Cannot be told apart from the best (paired over speakers, corrected).",
    PRETRAINED: f"Pretrained: {wording.PRETRAINED}",
    UNAUDITED: "Unaudited: predictions made elsewhere.",
    CONTAMINATED: "Trained on the tested corpus, so not ranked.",
    SUBSET: "A subset of the corpus.",
}


def summary_table(summary: Summary) -> Table:
    entries, boards = summary.entries, summary.comparison.boards
    scores = list(dict.fromkeys([*summary.columns, summary.overall]))
    columns = [*_names(entries, boards), *(_column(summary, each) for each in scores)]
    used = "".join(text for column in columns if column.is_shown for text in (column.heading, *column.texts))
    legend = [f"{mark} {meaning}" for mark, meaning in LEGEND.items() if mark in used]
    if any(board.is_transfer for board in boards):
        legend.insert(0, f"→ {_sources(summary)}")
    shared = shared_by(entries) if _are_training_sets(entries) else ""
    notes = [" ".join(legend)] if legend else []
    return Table(("summary",), _protocol(summary), columns, shared, notes, terminal_rows=TERMINAL_ROWS)


def _are_training_sets(entries: list[Entry]) -> bool:
    """Whether they are one system's, whose name is then said once."""
    return len(entries) > 1 and len({entry.system for entry in entries}) == 1


def _names(entries: list[Entry], boards: list[Board]) -> list[Column]:
    """One column is shown, with marks. CSV has each name, and the marks in words."""
    training = [field for field in naming(entries) if field.startswith("train")]
    fields = telling_apart(entries) if _are_training_sets(entries) else ["system", *training]
    texts, doubts = [], []
    for entry in entries:
        own = [board for board in boards if entry in board.cells_by_entry]
        is_pretrained = any(board.is_pretrained(entry) for board in own)
        is_unaudited = any(board.is_unaudited(entry) for board in own)
        name = ", ".join(filter(None, map(entry.shown, fields)))
        texts.append(name + PRETRAINED * is_pretrained + UNAUDITED * is_unaudited)
        doubts.append(wording.marks_over(own, entry))
    heading = ", ".join({"train": "training set", "train_share": "speakers"}.get(field, field) for field in fields)
    hidden = [replace(column, is_shown=False) for column in (*entry_columns(entries), labels("note", doubts))]
    foot = "chance" if boards[0].metric.has_chance else ""
    return [Column(heading, texts, {}, foot=foot, is_label=True), *hidden]


def _column(summary: Summary, scores: Scores) -> Column:
    entries, metric = summary.entries, summary.comparison.metric
    scale, form = _units(metric)
    has_seeds = len(summary.comparison.boards[0].seeds) > 1
    values = [scale * scores.values.get(entry, math.nan) for entry in entries]
    deviations = [scale * scores.deviation(entry) if has_seeds else math.nan for entry in entries]
    best = [row for row, entry in enumerate(entries) if scores.is_best(entry)]
    is_tied = [entry in scores.tied and row not in best for row, entry in enumerate(entries)]
    texts = []
    for entry, value, deviation, tied in zip(entries, values, deviations, is_tied, strict=True):
        if math.isnan(value):
            texts.append(FAILED if scores.was_run(entry) else NOT_RUN)
        else:
            spread = f" ± {form.format(deviation)}" if has_seeds else ""
            texts.append(form.format(value) + spread + TIED * tied + CONTAMINATED * scores.is_contaminated(entry))
    key = scores.heading.replace("→ ", "to ")
    data: dict[str, list[float] | list[bool]] = {key: values, f"{key}_tied": is_tied}
    if has_seeds:
        data[f"{key}_sd"] = deviations
    chance = sum(weight * board.chance for board, weight in scores.boards.items())
    foot = form.format(scale * chance) if metric.has_chance and not math.isnan(chance) else ""
    return Column(_heading(summary, scores), texts, data, foot=foot, best=best)


def _units(metric: Metric) -> tuple[float, str]:
    return (100, "{:.1f}") if metric.is_fraction else (1, "{:.3f}")


def _heading(summary: Summary, scores: Scores) -> str:
    if scores.wanted or scores not in summary.columns:
        return scores.heading
    subset = SUBSET if any(board.is_subset for board in scores.boards) else ""
    return scores.heading + (" (synthetic)" if any(board.synthetic for board in scores.boards) else "") + subset


def _sources(summary: Summary) -> str:
    boards = [board for board in summary.comparison.boards if board.is_transfer]
    if len(sources := {board.setting.train_corpus for board in boards}) == 1:
        return f"Trained on {sources.pop()}."
    is_averaged = any(len(scores.boards) > 1 for scores in summary.columns)
    return "The mean over training on each other corpus." if is_averaged else "Trained on other corpora."


def _protocol(summary: Summary) -> str:
    """What a caption needs to say."""
    first, metric = summary.comparison.boards[0], summary.comparison.metric
    title = wording.capitalised(metric.title)
    gloss = [*filter(None, [metric.meaning]), *["%"] * metric.is_fraction]
    what = f"{title} ({', '.join(gloss)})" if gloss else title
    corpus = f"{wording.board_corpora(first)}, " if summary.columns[0].wanted else ""
    speakers = "speakers shared with training" if first.setting.speakers_shared else "unseen speakers"
    return f"{what} on {corpus}{speakers}; {'; '.join(_details(summary))}."


def _details(summary: Summary) -> Iterator[str]:
    boards = summary.comparison.boards
    first = boards[0]
    yield f"split {first.setting.split}"
    classes = {
        board.setting.test_corpus: board.task.described(len(board.any_totals.totals.tested))
        for board in boards
        if board.any_totals
    }
    if len(set(classes.values())) == 1:
        yield next(iter(classes.values()))
    elif classes:
        yield some_of([f"{described} in {corpus}" for corpus, described in classes.items()], 6)
    if joined := [corpus["label"] for corpus in first.experiment["also_train_on"]]:
        yield f"also trained on {', '.join(joined)}"
    if "test" not in summary.columns[0].wanted and first.tests != ["clean"]:
        yield ("tested on " if len(first.tests) == 1 else "mean over the tests on ") + some_of(first.tests, 6)
    if first.ladders:
        yield "SNR levels averaged"
    if len(first.seeds) > 1:
        yield f"mean ± standard deviation over {len(first.seeds)} seeds"


def verdict(summary: Summary) -> str:
    """Which is best, where, and whether its lead is real."""
    overall, (scale, form) = summary.overall, _units(summary.comparison.metric)
    if not overall.ranked:
        return "No system can be ranked over all of it."
    leader, *others = overall.ranked
    name, score = wording.entry_name(leader), form.format(scale * overall.values[leader])
    if not others:
        return f"{name} reaches {score}, with no rival to rank it against."
    gap = form.format(scale * abs(overall.values[leader] - overall.values[others[0]]))
    sentence = f"{name} is best at {score}, by {gap}{' points' if scale == 100 else ''}"
    if len(summary.columns) > 1:
        won = sum(scores.is_best(leader) for scores in summary.columns)
        sentence += f" in the mean, and best in {won} of {count(len(summary.columns), 'column')}"
    return f"{sentence}. {_is_real(overall)}"


def _is_real(overall: Scores) -> str:
    p_values = list(overall.p_leader.values())
    if any(map(math.isnan, p_values)):
        return "There are too few speakers to tell whether the lead is real."
    if overall.tied:
        rivals = some_of([wording.entry_name(entry) for entry in overall.tied], MOST_NAMED, "; ")
        return f"The lead may be chance: it cannot be told apart from {rivals}."
    p = "p < 0.001" if max(p_values) < 0.001 else f"p = {max(p_values):.3f}"
    return f"The lead is real ({p} against its closest rival, paired over speakers and corrected)."
