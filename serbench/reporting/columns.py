"""The columns that many tables have: entries' names, and scores."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from serbench.reporting.table import Column, labels, numbers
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


def heat_range(scores: pd.DataFrame, metric: Metric) -> tuple[float, float]:
    """From 0 to the most that the metric can be, or else that it is here."""
    if metric.is_fraction:
        return 0, 1
    highest = scores.apply(pd.to_numeric, errors="coerce").max(axis=None)
    return 0, float(highest) if highest > 0 else 1
