"""Each cell's predictions, summed by speaker. Every score and interval is worked out from these sums."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.results.answers import row_groups
from serbench.tasks.estimates import Estimate
from serbench.tasks.kinds import TASK_OF_METRIC
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task
from serbench.tasks.values import Answers, Totals


@dataclass(frozen=True, eq=False)
class CellTotals:
    """`speakers` has a (corpus, speaker) row for each. `by_member` has the totals of each member of a union."""

    totals: Totals
    speakers: np.ndarray
    by_member: dict[str, Totals]
    _estimates: dict[str, Estimate] = field(default_factory=dict)

    def estimate(self, metric: Metric) -> Estimate:
        if metric.name not in self._estimates:
            self._estimates[metric.name] = metric.estimate(self.totals)
        return self._estimates[metric.name]


def read_totals(path: Path, cells: pd.DataFrame) -> dict[int, CellTotals]:
    """By the row of `cells`, which has each one's `metric`."""
    tasks = [TASK_OF_METRIC[metric] for metric in cells["metric"]]
    totals = {}
    for rows in row_groups(path):
        cell = rows.numbers("cell")
        task = tasks[cell[0]]
        named = rows.answers(task)
        edges = [0, *(np.flatnonzero(np.diff(cell)) + 1), len(cell)]
        for start, end in pairwise(edges):
            totals[int(cell[start])] = _cell_totals(task, named.answers.take(slice(start, end)), named.speakers)
    return totals


def _cell_totals(task: Task, answers: Answers, all_speakers: np.ndarray) -> CellTotals:
    speakers = all_speakers[np.flatnonzero(np.bincount(answers.speaker))]
    members = dict.fromkeys(speakers[:, 0])
    by_member = {}
    for member in members if len(members) > 1 else ():
        is_member = (all_speakers[:, 0] == member)[answers.speaker]
        by_member[member] = task.totals(answers.take(is_member).numbered_afresh())
    return CellTotals(task.totals(answers.numbered_afresh()), speakers, by_member)
