"""Leaderboards: the cells of an experiment that may be compared with each other."""

import html
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from serbench.results.answers import rows_of_cells
from serbench.results.breakdowns import Breakdowns
from serbench.results.columns import PREDICTIONS
from serbench.results.corrections import against_leader
from serbench.results.entries import Cell, Entry, by_test, condition_of, index_of, mean_of, mean_over, short_names
from serbench.results.run_folder import RunFolder
from serbench.results.totals import CellTotals
from serbench.tasks.estimates import ALPHA, Estimate
from serbench.tasks.kinds import METRICS, task_of
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task

WHOLE_SHARE = 0.95


class Setting(NamedTuple):
    """What the cells of a board share."""

    experiment: str
    split: str
    train_corpus: str
    test_corpus: str
    normalize: str
    speakers_shared: bool


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """The `cells` of one experiment, split and pair of corpora.

    A mean over cells of which one failed is NaN, never the mean of the rest. `comparable` has the cells of every
    experiment of the run that has the same folds and labels.
    """

    setting: Setting
    cells: list[Cell]
    comparable: list[Cell]
    run: RunFolder

    def __repr__(self) -> str:
        return f"Board({', '.join(self.setting[:4])})"

    def _repr_html_(self) -> str:
        ranking = self.ranking.droplevel(["features", "classifier"])
        return f"<p>{html.escape(repr(self))}</p>{ranking.to_html(float_format='{:.3f}'.format, na_rep='')}"

    @property
    def experiment(self) -> dict[str, Any]:
        """As the run recorded it."""
        return self.run.record["benchmark"]["experiments"][self.setting.experiment]

    @cached_property
    def task(self) -> Task:
        return task_of(self.experiment["target"])

    @property
    def metric(self) -> Metric:
        """What is ranked, tested and shown."""
        return METRICS[self.experiment["metric"]]

    @cached_property
    def training_corpora(self) -> list[str]:
        """Those of the experiment's `corpora` that it trains on."""
        return [name for name in self._corpora if f"+{name}+" in f"+{self.setting.train_corpus}+"]

    @cached_property
    def tested_corpus(self) -> str:
        """Less the name of a test set."""
        tested = self.setting.test_corpus
        return tested if tested in self._corpora else tested.rpartition("/")[0]

    @property
    def _corpora(self) -> list[str]:
        return [corpus["label"] for corpus in self.experiment["corpora"]]

    @property
    def is_transfer(self) -> bool:
        return self.tested_corpus not in self.training_corpora

    @property
    def seeds(self) -> list[int]:
        return self.run.record["benchmark"]["seeds"]

    @property
    def synthetic(self) -> bool:
        return bool(self.cells[0]["synthetic"])

    @cached_property
    def is_subset(self) -> bool:
        """Whether a tested corpus has clearly fewer clips here than as it is published."""
        corpora = self.run.record["corpora"]
        members = set(self.any_totals.speakers[:, 0]) if self.any_totals else set()
        found = [corpora[name] for name in {self.tested_corpus, *members} if name in corpora]
        return any(corpus["clips"] < WHOLE_SHARE * (corpus["about"]["clips"] or 0) for corpus in found)

    @property
    def chance(self) -> float:
        return next((cell["chance"] for cell in self.cells if cell["status"] == "ok"), math.nan)

    @property
    def untrained(self) -> list[dict[str, int]]:
        """By class, how many folds test it and have none of it to train on."""
        return [found["folds"] for found in self._recorded("untrained")]

    @property
    def unanswered(self) -> dict[str, list[str]]:
        """By system, the names that an untrained one never gave."""
        return {found["system"]: found["names"] for found in self._recorded("unanswered")}

    def _recorded(self, section: str) -> list[dict[str, Any]]:
        keys = ("experiment", "split", "train_corpus", "test_corpus")
        return [
            each for each in self.run.record[section] if all(each[key] == getattr(self.setting, key) for key in keys)
        ]

    @cached_property
    def tests(self) -> list[str]:
        return list(by_test(self.cells))

    def levels(self, test: str) -> list[float]:
        return sorted({cell["snr_db"] for cell in self.cells if cell["test"] == test and pd.notna(cell["snr_db"])})

    @property
    def usual_test(self) -> str:
        """Clean speech, or else the first test condition."""
        return "clean" if "clean" in self.tests else self.tests[0]

    @cached_property
    def ladders(self) -> list[str]:
        """The test conditions that have several SNR levels."""
        return [test for test in self.tests if len(self.levels(test)) > 1]

    @cached_property
    def cells_by_entry(self) -> dict[Entry, list[Cell]]:
        """In the order of the benchmark file."""
        grouped = defaultdict(list)
        for cell in self.cells:
            grouped[Entry.of(cell)].append(cell)
        return dict(grouped)

    def cells_of(self, entry: Entry, **wanted: Any) -> list[Cell]:
        """Those with the `wanted` values in their columns."""
        cells = self.cells_by_entry.get(entry, [])
        return [cell for cell in cells if all(cell[column] == value for column, value in wanted.items())]

    def is_partial(self, entry: Entry) -> bool:
        """Whether it lacks some of the test conditions, as imported predictions may."""
        return len(self.cells_by_entry[entry]) < self._most_cells

    @cached_property
    def _most_cells(self) -> int:
        return len({condition_of(cell) for cell in self.cells}) * len(self.task.targets)

    def is_contaminated(self, entry: Entry) -> bool:
        """Whether it is known to have been trained on the tested corpus."""
        return bool(self.cells_by_entry[entry][0]["contaminated"])

    def is_unaudited(self, entry: Entry) -> bool:
        return bool(self.cells_by_entry[entry][0]["unaudited"])

    def is_pretrained(self, entry: Entry) -> bool:
        """Whether it has learnt from speech elsewhere, which may have held the tested corpus."""
        return entry.system in self.run.record["pretrained"] and not self.synthetic

    @property
    def costs(self) -> dict[str, dict[str, Any]]:
        """By system, its `parameters` and its `seconds_per_second` of audio."""
        return {found["system"]: found for found in self._recorded("costs")}

    @cached_property
    def scores(self) -> dict[Entry, float]:
        """The ranked metric, averaged over the entry's test conditions and the ratings."""
        return {entry: mean_of(cells) for entry, cells in self.cells_by_entry.items()}

    @cached_property
    def ran(self) -> list[Entry]:
        """The entries that completed all their cells: the `ranked` ones, and then those apart, each best first."""

        def place(entry: Entry) -> tuple[bool, bool, float]:
            score = round(self.scores[entry], 12)
            return self.is_contaminated(entry), self.is_partial(entry), -self.metric.sign * score

        return sorted((entry for entry, score in self.scores.items() if not math.isnan(score)), key=place)

    @cached_property
    def ranked(self) -> list[Entry]:
        """Those whose scores can be compared, best first."""
        return [entry for entry in self.ran if not self.is_contaminated(entry) and not self.is_partial(entry)]

    @cached_property
    def entries(self) -> list[Entry]:
        """Those that `ran`, and then the failures."""
        return self.ran + [entry for entry, score in self.scores.items() if math.isnan(score)]

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """By entry, best first: its `rank`, each metric's mean, and the ranked one as `score`, with its interval.

        `tied` says whether the entry cannot be told apart from the leader, going by the corrected `p_leader`. A
        partial entry has no rank, and is tested over the conditions that it has. A contaminated one has neither.
        """
        means = {
            name: [mean_of(self.cells_by_entry[entry], name) for entry in self.entries] for name in self.task.metrics
        }
        estimates = {entry: estimate for entry in self.ran if (estimate := self.estimate(entry))}
        low, high = np.full((2, len(self.entries)), math.nan)
        for row, estimate in enumerate(estimates.values()):
            low[row], high[row] = estimate.interval()
        against = self._p_against_leader(estimates)
        p_values = [against.get(entry, math.nan) for entry in self.entries]
        scores = pd.Series(means[self.metric.name])
        ranks = scores[: len(self.ranked)].round(12).rank(method="min", ascending=self.metric.lower_is_better)
        columns = {
            "score": scores,
            "score_low": low,
            "score_high": high,
            "seed_sd": [self.seed_deviation(entry) for entry in self.entries],
            "p_leader": p_values,
            "tied": pd.array([None if math.isnan(p) else p >= ALPHA for p in p_values], "boolean"),
            "rank": ranks.reindex(scores.index),
        }
        return pd.DataFrame(means | columns).set_axis(index_of(self.entries))

    def seed_deviation(self, entry: Entry) -> float:
        """The standard deviation, over the seeds, of the entry's mean score. NaN with one seed."""
        if len(self.seeds) < 2 or not self.totals_of(self.cells_by_entry[entry]):
            return math.nan
        return float(self.by_seed(entry).std(ddof=1))

    def by_seed(self, entry: Entry, **wanted: Any) -> np.ndarray:
        """Its mean score under each of several seeds, over cells that all ran."""
        by_condition = [
            np.mean([totals.by_seed(self.metric) for totals in self.totals_of(alike)], axis=0)
            for alike in by_test(self.cells_of(entry, **wanted)).values()
        ]
        return np.mean(by_condition, axis=0)

    def _p_against_leader(self, estimates: dict[Entry, Estimate]) -> dict[Entry, float]:
        if not self.ranked:
            return {}
        leader, p_values = self.ranked[0], {}
        for entry, estimate in estimates.items():
            if entry == leader or self.is_contaminated(entry):
                continue
            conditions = {condition_of(cell) for cell in self.cells_by_entry[entry]}
            alike = [cell for cell in self.cells_by_entry[leader] if condition_of(cell) in conditions]
            leading = self._mean(alike, self.metric) if self.is_partial(entry) else estimates[leader]
            p_values[entry] = (leading - estimate).p_value
        return dict(zip(p_values, against_leader(list(p_values.values())), strict=True))

    def estimate(self, entry: Entry, metric: Metric | None = None, **wanted: Any) -> Estimate | None:
        """An entry's mean score over its cells, or over the `wanted` ones. None if any of them failed."""
        cells = self.cells_of(entry, **wanted)
        return self._mean(cells, metric or self.metric) if self.totals_of(cells) else None

    def _mean(self, cells: list[Cell], metric: Metric) -> Estimate:
        by_condition = [
            Estimate.mean([totals.estimate(metric) for totals in self.totals_of(alike)])
            for alike in by_test(cells).values()
        ]
        return Estimate.mean(by_condition)

    def totals_of(self, cells: Sequence[Cell]) -> list[CellTotals]:
        """None at all if any of them failed."""
        if any(cell["status"] != "ok" for cell in cells):
            return []
        return [self.run.totals[cell["number"]] for cell in cells]

    @cached_property
    def any_totals(self) -> CellTotals | None:
        """For what all the cells share, such as their speakers."""
        return next((self.run.totals[cell["number"]] for cell in self.cells if cell["status"] == "ok"), None)

    def by(self, column: str, values: Sequence[Any], **wanted: Any) -> pd.DataFrame:
        """Entries, in the order of the benchmark file, by these values of a column: their mean scores.

        A mean is NaN if the entry lacks any of the cells that others have in it.
        """
        grouped: list[dict[Any, list[Cell]]] = [defaultdict(list) for _ in self.cells_by_entry]
        for entry, alike in zip(self.cells_by_entry, grouped, strict=True):
            for cell in self.cells_of(entry, **wanted):
                alike[cell[column]].append(cell)
        most = {value: max(len(alike[value]) for alike in grouped) for value in values}
        rows = [
            [mean_of(alike[value]) if len(alike[value]) == most[value] else math.nan for value in values]
            for alike in grouped
        ]
        return pd.DataFrame(rows, index_of(list(self.cells_by_entry)), values)

    @property
    def by_condition(self) -> pd.DataFrame:
        return self.by("test", self.tests)

    def by_snr(self, test: str) -> pd.DataFrame:
        return self.by("snr_db", self.levels(test), test=test)

    @property
    def by_share(self) -> pd.DataFrame:
        """The learning curves: entries, each with a `train_share` of 1, by the shares that they were trained on."""
        shares = sorted(self.experiment["train_share"])
        entries = list(dict.fromkeys(entry._replace(train_share=1) for entry in self.entries if entry.train))
        rows = [[self.scores[entry._replace(train_share=share)] for share in shares] for entry in entries]
        return pd.DataFrame(rows, index_of(entries), shares)

    @property
    def by_member(self) -> pd.DataFrame:
        """Entries, best first, by the members of a union: the score on each member's clips."""
        members = list(self.any_totals.by_member) if self.any_totals else []
        rows = [[self._on_member(entry, member) for member in members] for entry in self.entries]
        return pd.DataFrame(rows, index_of(self.entries), members)

    def _on_member(self, entry: Entry, member: str) -> float:
        def score(cell: Cell) -> float:
            if cell["status"] != "ok":
                return math.nan
            return self.metric.estimate(self.run.totals[cell["number"]].by_member[member]).value

        return mean_over(self.cells_by_entry[entry], score)

    def confusion(self, entry: Entry, test: str) -> pd.DataFrame:
        """True labels by predicted ones, each row as shares. Empty if a cell failed, or the task has no labels."""
        totals = [cell.totals for cell in self.totals_of(self.cells_of(entry, test=test))]
        counts = [pd.DataFrame(each.confusion, each.names, each.names) for each in totals if each.confusion is not None]
        if not counts:
            return pd.DataFrame()
        pooled = pd.concat(counts).groupby(level=0).sum().sort_index(axis=1)
        is_met = (pooled.sum(axis=0) + pooled.sum(axis=1)) > 0
        shares = pooled.div(pooled.sum(axis=1), axis=0).loc[:, is_met]
        return shares.dropna(how="all").rename_axis(self.task.name)

    def breakdowns(self, most: int | None = None) -> Breakdowns | None:
        """Scores by emotion, speaker or manifest column for the `most` best entries, pooled over their tests."""
        if not (entries := (self.ranked or self.ran)[:most]):
            return None
        numbers = {
            name: [[cell["number"] for cell in self.cells_of(entry, target=target)] for target in self.task.targets]
            for name, entry in zip(short_names(entries), entries, strict=True)
        }
        every = {number for by_target in numbers.values() for cells in by_target for number in cells}
        return Breakdowns(self.task, rows_of_cells(self.run.folder / PREDICTIONS, every), self.run.manifest, numbers)


def boards(run: RunFolder) -> Iterator[Board]:
    by_setting = defaultdict(list)
    for number, cell in enumerate(run.scores.to_dict("records")):
        by_setting[Setting(*(cell[column] for column in Setting._fields))].append(cell | {"number": number})
    # Across corpora, the labels that are shared depend on the experiment's other corpora, so it is like no other.
    across = {setting.experiment for setting in by_setting if setting.train_corpus != setting.test_corpus}
    labelling = {
        name: (keys["target"], keys["relabel"], sorted(keys["emotions"] or ()), name if name in across else None)
        for name, keys in run.record["benchmark"]["experiments"].items()
    }
    for setting, cells in by_setting.items():
        alike = [name for name in labelling if labelling[name] == labelling[setting.experiment]]
        comparable = [cell for name in alike for cell in by_setting.get(setting._replace(experiment=name), ())]
        yield Board(setting, cells, comparable, run)
