"""The columns that many tables have: entries' names, and scores."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from serbench.reporting.figures import Heat
from serbench.reporting.table import Column, labels, numbers
from serbench.reporting.wording import marks
from serbench.results.boards import Board
from serbench.results.entries import Entry, naming, telling_apart
from serbench.tasks.metric import Metric


def entries_of(table: pd.DataFrame) -> list[Entry]:
    return [Entry(*names) for names in table.index]


def entry_columns(entries: Sequence[Entry]) -> list[Column]:
    """All their names go to CSV, and those that tell them apart are shown."""
    shown = telling_apart(entries)
    columns = [
        labels(field, (getattr(entry, field) for entry in entries), None, field in shown) for field in Entry._fields
    ]
    columns[-1] = replace(columns[-1], heading="speakers", texts=[entry.shown("train_share") for entry in entries])
    return columns


def marked_entries(board: Board, entries: Sequence[Entry]) -> list[Column]:
    """Their names, and a column of doubts if any has one."""
    words = [marks(board, entry) if entry in board.cells_by_entry else "" for entry in entries]
    return [*entry_columns(entries), *([labels("note", words)] if any(words) else [])]


def shared_by(entries: Sequence[Entry]) -> str:
    """The names that every row has, which are said once."""
    shown = telling_apart(entries)
    names = [entries[0].shown(field) for field in naming(entries) if field not in shown]
    return f"All with {', '.join(names)}." if names else ""


def scale_of(metric: Metric) -> float:
    """In matrices and curves."""
    return 100 if metric.in_per_cent else 1


def score_columns(scores: pd.DataFrame, metric: Metric, with_mean: bool) -> list[Column]:
    form = "{:.2f}" if metric.in_per_cent else "{:.3f}"
    scaled = scale_of(metric) * scores
    columns = [numbers(str(name), values, form=form) for name, values in scaled.items()]
    if with_mean:
        columns.append(numbers("mean", scaled.mean(axis=1, skipna=False), form=form))
    return columns


def heat_of(board: Board, scores: pd.DataFrame, axis_names: tuple[str, str], scale: float = 1) -> Heat:
    """Up to the most that the metric can be, or else that it is here."""
    metric, highest = board.metric, 1.0
    if not metric.is_fraction:
        found = scores.apply(pd.to_numeric, errors="coerce").max(axis=None)
        highest = float(found) if found > 0 else 1
    chance = scale * board.chance if metric.has_chance and pd.notna(board.chance) else None
    return Heat(axis_names, metric.title + (" (%)" if scale == 100 else ""), scale * highest, chance)


def with_changes(column: Column, changes: Sequence[float], form: str) -> Column:
    """With each score's difference from that of matched training, where there is one."""
    if all(map(pd.isna, changes)):
        return column
    asides = ["" if pd.isna(change) else form.format(change) for change in changes]
    return replace(column, asides=asides, data={**column.data, f"{column.heading}_less_matched": changes})
