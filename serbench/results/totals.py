"""Each cell's predictions, summed by speaker. Every score and interval is worked out from these sums."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import stdev
from typing import NamedTuple

import numpy as np
import pandas as pd

from serbench.results.answers import row_groups
from serbench.tasks.estimates import Estimate
from serbench.tasks.kinds import TASK_OF_METRIC
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task
from serbench.tasks.values import Answers, Totals


class Repeat(NamedTuple):
    """The totals of one seed, whose speakers are at these `positions` among those of all the seeds."""

    totals: Totals
    positions: np.ndarray


@dataclass(frozen=True, eq=False)
class CellTotals:
    """`speakers` has a (corpus, speaker) row for each. `by_member` has the totals of each member of a union.

    With several seeds, those are pooled, and a score is the mean of the `repeats`' own.
    """

    totals: Totals
    speakers: np.ndarray
    by_member: dict[str, Totals]
    repeats: list[Repeat]
    _estimates: dict[str, Estimate] = field(default_factory=dict)

    def estimate(self, metric: Metric) -> Estimate:
        if metric.name not in self._estimates:
            by_seed = [metric.estimate(each.totals).among(each.positions, len(self.speakers)) for each in self.repeats]
            self._estimates[metric.name] = Estimate.mean(by_seed or [metric.estimate(self.totals)])
        return self._estimates[metric.name]

    def by_seed(self, metric: Metric) -> list[float]:
        """None with a single seed."""
        return [metric.estimate(repeat.totals).value for repeat in self.repeats]

    def seed_deviation(self, metric: Metric) -> float:
        return stdev(self.by_seed(metric)) if self.repeats else math.nan


def read_totals(path: Path, cells: pd.DataFrame) -> dict[int, CellTotals]:
    """By the row of `cells`, which has each one's `metric`."""
    tasks = [TASK_OF_METRIC[metric] for metric in cells["metric"]]
    totals = {}
    for rows in row_groups(path):
        cell = rows.numbers("cell")
        seed = rows.numbers("seed") if rows.has("seed") else np.zeros(len(cell))
        task = tasks[cell[0]]
        named = rows.answers(task)
        edges = [0, *(np.flatnonzero(np.diff(cell)) + 1), len(cell)]
        for start, end in pairwise(edges):
            answers = named.answers.take(slice(start, end))
            totals[int(cell[start])] = _cell_totals(task, answers, seed[start:end], named.speakers)
    return totals


def _cell_totals(task: Task, answers: Answers, seed: np.ndarray, all_speakers: np.ndarray) -> CellTotals:
    speakers = all_speakers[np.flatnonzero(np.bincount(answers.speaker))]
    members = dict.fromkeys(speakers[:, 0])
    by_member = {}
    for member in members if len(members) > 1 else ():
        is_member = (all_speakers[:, 0] == member)[answers.speaker]
        by_member[member] = task.totals(answers.take(is_member).numbered_afresh())
    answers = answers.numbered_afresh()
    parts = [answers.take(seed == each) for each in np.unique(seed)] if np.ptp(seed) else []
    repeats = [Repeat(task.totals(part.numbered_afresh()), np.unique(part.speaker)) for part in parts]
    return CellTotals(task.totals(answers), speakers, by_member, repeats)
