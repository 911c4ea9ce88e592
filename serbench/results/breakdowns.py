"""Scores within groups of clips. Groups are compared only on the classes or emotions that they share."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from serbench.errors import InputError, unknown
from serbench.results.answers import PredictionRows
from serbench.results.groups import Groups, groups_of
from serbench.tasks.columns import FILE_FACTS
from serbench.tasks.estimates import ALPHA, Estimate, gap_between
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task
from serbench.tasks.values import Answers
from serbench.tasks.votes import VOTES_PREFIX

MOST_GROUPS = 40
GAP = "gap (best to worst)"
_IDS = ("corpus", "utterance", "speaker", "emotion")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`table` has, for each entry, a row per group and one for the `GAP`. Its scores are under the `metric`'s name.

    `shared` are the names that the groups are compared on, if that is not all of them. `unknown_clips` have no group,
    and the `narrow` groups have too few of the names.
    """

    table: pd.DataFrame
    metric: Metric
    shared: list[str] | None = None
    unknown_clips: int = 0
    narrow: list[str] = field(default_factory=list)


class _Group(NamedTuple):
    name: str
    speakers: np.ndarray
    clips: int
    score: Estimate


class Breakdowns:
    """Some entries' predictions, joined to the manifest. `cells` has each entry's, in a list per target."""

    def __init__(
        self, task: Task, rows: PredictionRows, manifest: pd.DataFrame, cells: Mapping[str, Sequence[Sequence[int]]]
    ) -> None:
        named = rows.answers(task)
        self._task = task
        self._answers = {
            entry: [named.answers.take(np.isin(named.cell, numbers)) for numbers in by_target]
            for entry, by_target in cells.items()
        }
        self._columns = list(manifest)
        self._clips = pd.DataFrame(named.clips, columns=["corpus", "utterance"]).merge(manifest, "left")
        emotions, emotion = rows.texts("emotion")  # as relabelled
        self._clips["emotion"] = np.array(emotions, object)[
            emotion[np.unique(named.answers.clip, return_index=True)[1]]
        ]
        if self._clips["corpus"].nunique() > 1:
            speakers = self._clips["speaker"]
            self._clips["speaker"] = (self._clips["corpus"] + "/" + speakers).where(speakers != "", "")
        self._groups = cache(self._grouped)

    @property
    def usual_columns(self) -> list[str]:
        """Emotion, speaker, and each other column that has a handful of groups and is not a target's."""
        others = [column for column in self._columns if column not in (*_IDS, *FILE_FACTS)]
        others = [column for column in others if not self._task.is_answer(column)]
        others = [column for column in others if not column.startswith(VOTES_PREFIX)]
        few = [column for column in others if 1 < len(self._groups(column).names) <= MOST_GROUPS]
        return [*(column for column in ("emotion", "speaker") if len(self._groups(column).names) > 1), *few]

    def by(self, column: str) -> pd.DataFrame:
        """Groups by entries: the task's score over what the groups share. By `emotion`, categories give recalls."""
        breakdown = self.in_full(column)
        groups = breakdown.table[breakdown.table["speakers"].notna()]
        scores = groups.pivot(index="group", columns="entry", values=breakdown.metric.name)
        return scores.reindex(groups["group"].unique(), columns=list(self._answers)).rename_axis(
            index=column, columns=None
        )

    def in_full(self, column: str) -> Breakdown:
        """As `by`, with each group's size and interval, and whether the gap can be told from zero."""
        if column not in self._columns:
            raise InputError(unknown("column", column, self._columns))
        groups = self._groups(column)
        metric = self._task.metric_within(column)
        answers = next(iter(self._answers.values()))[0]
        if metric is None:
            metric = self._task.default_metric
            is_compared, is_shared = self._comparable(groups, answers)
        else:
            is_compared, is_shared = np.ones(len(groups.names), bool), np.ones(len(answers.names), bool)
        rows: list[dict[str, Any]] = []
        for entry, by_target in self._answers.items() if is_shared.any() else ():
            scored = list(self._scored(by_target, groups, is_compared, is_shared, metric))
            rows += [{"entry": entry} | row for row in _rows(scored, metric)]
        columns = ["entry", "group", "speakers", "clips", *_score_columns(metric), "p_gap", "real"]
        is_narrowed = (self._task.names_held(answers) & ~is_shared).any()
        return Breakdown(
            pd.DataFrame(rows, columns=columns).astype({"speakers": "Int64", "clips": "Int64", "real": "boolean"}),
            metric,
            shared=_where(answers.names, is_shared) if is_narrowed else None,
            unknown_clips=int((groups.group < 0).sum()),
            narrow=_where(groups.names, ~is_compared),
        )

    def _grouped(self, column: str) -> Groups:
        return groups_of(self._clips[column], is_quantity=column not in (*_IDS, self._task.name))

    def _comparable(self, groups: Groups, answers: Answers) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the groups to compare, and of the names that all of those hold."""
        holds = np.zeros((len(groups.names), len(answers.names)), bool)
        for group, rows in _rows_by_group(groups, answers).items():
            holds[group] = self._task.names_held(answers.take(rows))
        # A group with few of the names would leave the others little to be compared on.
        held = holds.sum(axis=1)
        is_compared = held >= max(held.max(initial=0) / 2, 2)
        if is_compared.sum() < 2:
            is_compared[:] = True
        return is_compared, holds[is_compared].all(axis=0)

    def _scored(
        self, by_target: list[Answers], groups: Groups, is_compared: np.ndarray, is_shared: np.ndarray, metric: Metric
    ) -> Iterator[_Group]:
        """The cells of each rating have their rows in the same order."""
        for group, rows in _rows_by_group(groups, by_target[0]).items():
            if is_compared[group]:
                parts = [self._task.clips_of(answers.take(rows), is_shared) for answers in by_target]
                totals = [self._task.totals_over(part.numbered_afresh(), is_shared) for part in parts]
                score = Estimate.mean([metric.estimate(each) for each in totals])
                yield _Group(groups.names[group], np.unique(parts[0].speaker), totals[0].clips, score)


def _rows_by_group(groups: Groups, answers: Answers) -> dict[int, np.ndarray]:
    group = groups.group[answers.clip]
    order = np.argsort(group, kind="stable")
    present, starts = np.unique(group[order], return_index=True)
    return {int(each): rows for each, rows in zip(present, np.split(order, starts[1:]), strict=True) if each >= 0}


def _where(names: Sequence[str], mask: np.ndarray) -> list[str]:
    return [name for name, is_chosen in zip(names, mask, strict=True) if is_chosen]


def _score_columns(metric: Metric) -> tuple[str, str, str]:
    return metric.name, f"{metric.name}_low", f"{metric.name}_high"


def _rows(groups: list[_Group], metric: Metric) -> Iterator[dict[str, Any]]:
    """The best and the worst are picked by their scores, so the gap's interval and p allow for every pair of groups."""

    def scores(estimate: Estimate, alpha: float) -> dict[str, float]:
        return dict(zip(_score_columns(metric), (estimate.value, *estimate.interval(alpha)), strict=True))

    for group in groups:
        yield {"group": group.name, "speakers": len(group.speakers), "clips": group.clips, **scores(group.score, ALPHA)}
    if len(groups) > 1:
        lowest, *_, highest = sorted(groups, key=lambda group: group.score.value)
        gap = gap_between(highest.score, highest.speakers, lowest.score, lowest.speakers)
        pairs = math.comb(len(groups), 2)
        p = float(np.minimum(gap.p_value * pairs, 1))
        yield {"group": GAP, **scores(gap, ALPHA / pairs), "p_gap": p, "real": None if math.isnan(p) else p < ALPHA}
