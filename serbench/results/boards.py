"""Leaderboards: the cells of an experiment that may be compared with each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from serbench.errors import count
from serbench.results.agreement import Responses, agreement, read_responses
from serbench.results.breakdowns import Breakdowns
from serbench.results.columns import PREDICTIONS
from serbench.results.metrics import METRICS, Metric
from serbench.results.significance import z_test
from serbench.results.statistics import ALPHA, Estimate, against_leader
from serbench.results.tallies import Tally

SETTING = ["split", "train_corpus", "test_corpus", "normalize", "speakers_shared"]
SYSTEM = ["features", "classifier"]
ENTRY = [*SYSTEM, "train"]
MEANS = list(METRICS)

LIKE = ["features", "train", "test", "snr_db"]
MOST_COMPARED = 6
BEST_CASE = "best case"

Entry = tuple[str, str, str]


class Run(Protocol):
    """What a board reads of its run."""

    folder: Path
    record: dict[str, Any]

    @property
    def tallies(self) -> Mapping[int, Tally]: ...

    @property
    def manifest(self) -> pd.DataFrame: ...


@dataclass(frozen=True, eq=False)
class Board:
    """The `cells` of one experiment, split and pair of corpora. An entry is a feature set, classifier and training set.

    A mean over cells of which one failed is NaN, never the mean of the rest. `comparable` has the cells of every
    experiment of the run that has the same folds and labels.
    """

    cells: pd.DataFrame
    comparable: pd.DataFrame
    run: Run

    @cached_property
    def first(self) -> pd.Series:
        return self.cells.iloc[0]

    @property
    def metric(self) -> Metric:
        """What is ranked, tested and shown."""
        return METRICS[self.first["metric"]]

    @property
    def is_transfer(self) -> bool:
        return bool(self.first["train_corpus"] != self.first["test_corpus"])

    @property
    def corpora(self) -> str:
        names = dict.fromkeys([self.first["train_corpus"], self.first["test_corpus"]])
        return corpus_title(" -> ".join(names), self.first["synthetic"])

    @property
    def title(self) -> str:
        return f"{self.first['experiment']}: {self.corpora}"

    @property
    def caption(self) -> str:
        """The title, for a figure that will travel alone."""
        normalize = self.first["normalize"]
        marks = ["speakers shared"] * bool(self.first["speakers_shared"]) + [f"normalised by {normalize}"] * (
            normalize != "none"
        )
        return self.title + (f" ({', '.join(marks)})" if marks else "")

    @property
    def chance(self) -> float:
        return float(self.cells["chance"].max())

    @property
    def facts(self) -> list[str]:
        """What was tested, in a line or two."""
        parts = [self.first["split"]]
        if tally := self._any_tally:
            unseen = "speaker" if self.first["speakers_shared"] else "unseen speaker"
            parts += [
                count(tally.clips, "clip"),
                count(len(tally.speakers), unseen),
                count(len(tally.true_emotions), "emotion"),
            ]
        if len(self.tests) > 1:
            return [", ".join(parts), f"Mean over {len(self.tests)} test conditions"]
        levels = len(self.levels(self.tests[0]))
        tested = f"Tested on {self.tests[0]}" + f", mean over {levels} SNR levels" * (levels > 1)
        return [", ".join(parts), *[tested] * (self.tests != ["clean"])]

    @property
    def cautions(self) -> list[str]:
        """Why these scores are ranked apart, if they are."""
        shared = ["Speakers shared by training and test: not comparable with unseen speakers."]
        normalised = [
            f"Normalised by {self.first['normalize']} using unlabelled test audio: not comparable with others."
        ]
        return shared * bool(self.first["speakers_shared"]) + normalised * (self.first["normalize"] != "none")

    @property
    def warnings(self) -> list[str]:
        """What holds these scores down, whatever the entry."""
        keys = ("experiment", "split", "train_corpus", "test_corpus")
        found = [own for own in self.run.record["untrained"] if all(own[key] == self.first[key] for key in keys)]
        return [untrained_caution(own["folds"]) for own in found]

    def levels(self, test: str) -> list[float]:
        return sorted(self.cells["snr_db"][self.cells["test"] == test].dropna().unique().tolist())

    @property
    def _any_tally(self) -> Tally | None:
        return next((self.run.tallies[number] for number in self.cells.index if number in self.run.tallies), None)

    @cached_property
    def tests(self) -> list[str]:
        return self.cells["test"].unique().tolist()

    @cached_property
    def ladders(self) -> list[str]:
        """The test conditions that have several SNR levels."""
        levels = self.cells.groupby("test", sort=False)["snr_db"].nunique()
        return levels.index[levels > 1].tolist()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """By entry, best first and failures last: its `rank`, and its scores averaged over the test conditions.

        `score` is the ranked metric. `tied` says whether the entry cannot be told apart from the leader, going by the
        corrected `p_leader`.
        """
        means = _strict_mean(_strict_mean(self.cells, [*ENTRY, "test"]), ENTRY)
        means["score"] = means[self.metric.name]
        means = means.sort_values("score", ascending=self.metric.is_error, kind="stable")
        ran = [estimate for entry in means.index if (estimate := self.estimate(entry))]
        tests = pd.DataFrame(
            [own.interval() for own in ran], means.index[: len(ran)], ["score_low", "score_high"], float
        )
        tests["p_leader"] = [np.nan, *against_leader([(ran[0] - own).p_value for own in ran[1:]])][: len(ran)]
        tests["tied"] = (tests["p_leader"] >= ALPHA).astype("boolean").mask(tests["p_leader"].isna())
        ranks = means["score"].round(12).rank(method="min", ascending=self.metric.is_error)
        return means.join(tests).assign(rank=ranks)

    def estimate(self, entry: Entry, test: str | None = None, metric: Metric | None = None) -> Estimate | None:
        """An entry's score in one test condition, or its mean over them all. None if a cell of it failed."""
        tallies = [self.tallies_of(entry, own) for own in ([test] if test else self.tests)]
        if not all(tallies):
            return None
        return Estimate.mean(
            [Estimate.mean([tally.estimate(metric or self.metric) for tally in own]) for own in tallies]
        )

    def breakdowns(self, most: int | None = None) -> Breakdowns | None:
        """Scores by emotion, speaker or manifest column for the `most` best entries, pooled over their tests."""
        ran = self.ranking.dropna(subset="score").index[:most]
        if ran.empty:
            return None
        cells = {name: list(self._cells_by_entry[entry]) for name, entry in zip(entry_names(ran), ran, strict=True)}
        return Breakdowns(self.run.folder / PREDICTIONS, self.run.manifest, cells)

    @cached_property
    def by_condition(self) -> pd.DataFrame:
        """Entries by test conditions: the score, averaged over a condition's SNR levels."""
        return _pivot(self.cells, "test", self.metric)

    def by_snr(self, test: str) -> pd.DataFrame:
        """Entries by the SNR levels of one test condition."""
        return _pivot(self.cells[self.cells["test"] == test], "snr_db", self.metric).sort_index(axis=1)

    @cached_property
    def best_case(self) -> pd.DataFrame:
        """Feature sets and classifiers by test conditions: the score of training on the very condition that is tested.

        It has a row for each system that the run has trained on every one of this board's test conditions.
        """
        matched = self.comparable[self.comparable["train"] == self.comparable["test"]]
        scores = _strict_mean(matched, [*SYSTEM, "test"])[self.metric.name]
        systems = self.by_condition.index.droplevel("train").unique()
        whole = [system for system in systems if all((*system, test) in scores.index for test in self.tests)]
        rows = [[scores[(*system, test)] for test in self.tests] for system in whole]
        return pd.DataFrame(rows, pd.MultiIndex.from_tuples(whole, names=SYSTEM), self.tests)

    @property
    def with_best_case(self) -> pd.DataFrame:
        """`by_condition`, with each system's best case as one more training set."""
        best = self.best_case.set_index(pd.Index([BEST_CASE] * len(self.best_case), name="train"), append=True)
        return pd.concat([self.by_condition, best])

    @cached_property
    def significance(self) -> pd.DataFrame:
        """By entry: is its score worse than that of the same system's `reference`, its largest training set?

        The p-values are one-tailed, and NaN for the reference itself. The z-test is of errors, and only for those.
        """
        patterns = self.cells.groupby(ENTRY, sort=False)["train_patterns"].first()
        references = patterns.groupby(SYSTEM, sort=False).idxmax()
        rows: list[dict[str, Any]] = []
        for entry, size in patterns.items():
            reference = references[entry[:2]]
            rows.append({"train_patterns": size, "reference": reference[2]})
            ours, theirs = self.estimate(entry), self.estimate(reference)
            if entry != reference and ours and theirs:
                z, p = z_test(self.tallies_of(entry), self.tallies_of(reference))
                loss = ours - theirs if self.metric.is_error else theirs - ours
                rows[-1] |= {"z": z, "p_z_test": p, "p_speakers": loss.p_above_zero}
        tests = ["z", "p_z_test", "p_speakers"] if self.metric.is_error else ["p_speakers"]
        return pd.DataFrame(rows, patterns.index, ["train_patterns", "reference", *tests])

    @cached_property
    def by_member(self) -> pd.DataFrame:
        """Entries by the members of a union: the score on each member's clips, averaged as in `ranking`."""
        rows = {}
        for entry in self.ranking.index:
            tests = [pd.DataFrame(map(self._by_corpus, self.tallies_of(entry, test))).mean() for test in self.tests]
            rows[entry] = pd.DataFrame(tests).mean(skipna=False)
        return pd.DataFrame(rows.values(), self.ranking.index)

    def _by_corpus(self, tally: Tally) -> dict[str, float]:
        corpora = tally.speakers[:, 0]
        return {name: tally.of_speakers(corpora == name).estimate(self.metric).value for name in dict.fromkeys(corpora)}

    @property
    def has_members(self) -> bool:
        return self._any_tally is not None and len(set(self._any_tally.speakers[:, 0])) > 1

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """With `keep_scores`: for each pair of classifiers under like settings, how often each is right alone."""
        return pd.DataFrame(setting | pair for setting, responses in self.responses() for pair in agreement(responses))

    def responses(self) -> Iterator[tuple[dict[str, Any], dict[str, Responses]]]:
        """With `keep_scores`: for each feature set, training set and test cell, the leading classifiers' responses."""
        if self.run.record["benchmark"]["experiments"][self.first["experiment"]]["keep_scores"]:
            leading = self.ranking.index.get_level_values("classifier").unique()[:MOST_COMPARED]
            ran = self.cells[(self.cells["status"] == "ok") & self.cells["classifier"].isin(leading)]
            for setting, cells in ran.groupby(LIKE, sort=False, dropna=False) if len(leading) > 1 else ():
                numbers = dict(zip(cells["classifier"], cells.index, strict=True))
                yield dict(zip(LIKE, setting, strict=True)), read_responses(self.run.folder / PREDICTIONS, numbers)

    def confusion(self, entry: Entry, test: str) -> pd.DataFrame:
        """True emotions by predicted ones, each row as shares of its clips. Empty if a cell of it failed."""
        counts = [
            pd.DataFrame(tally.confusion, tally.emotions, tally.emotions) for tally in self.tallies_of(entry, test)
        ]
        if not counts:
            return pd.DataFrame()
        pooled = pd.concat(counts).groupby(level=0).sum().sort_index(axis=1)
        return pooled.div(pooled.sum(axis=1), axis=0).dropna(how="all").rename_axis("emotion")

    def tallies_of(self, entry: Entry, test: str | None = None) -> list[Tally]:
        """The tallies of an entry's cells; none at all if any of them failed."""
        numbers = [number for number, own in self._cells_by_entry[entry].items() if test in (None, own)]
        return [self.run.tallies[number] for number in numbers] if all(n in self.run.tallies for n in numbers) else []

    @cached_property
    def _cells_by_entry(self) -> dict[Entry, dict[int, str]]:
        return {entry: tests.to_dict() for entry, tests in self.cells.groupby(ENTRY, sort=False)["test"]}


def boards(scores: pd.DataFrame, run: Run) -> Iterator[Board]:
    # Across corpora, the emotions that are shared depend on the experiment's other corpora, so it is like no other.
    across = set(scores["experiment"][scores["train_corpus"] != scores["test_corpus"]])
    labelling = {
        name: (own["relabel"], sorted(own["emotions"] or ()), name in across and name)
        for name, own in run.record["benchmark"]["experiments"].items()
    }
    settings = dict(iter(scores.groupby(SETTING, sort=False)))
    for (experiment, *setting), cells in scores.groupby(["experiment", *SETTING], sort=False):
        alike = [name for name, own in labelling.items() if own == labelling[experiment]]
        others = settings[tuple(setting)]
        yield Board(cells, others[others["experiment"].isin(alike)], run)


def corpus_title(name: str, synthetic: bool) -> str:
    return f"{name} (synthetic speech)" if synthetic else name


def entry_names(entries: pd.MultiIndex) -> list[str]:
    """Short names: only the parts in which the entries differ."""
    varying = [level for level in range(entries.nlevels) if len(entries.unique(level)) > 1] or range(entries.nlevels)
    varying = [level for level in varying if list(entries.unique(level)) != ["clean"]]
    return [", ".join(entry[level] for level in varying) for entry in entries]


def untrained_caution(folds: Mapping[str, int]) -> str:
    """`folds` counts, by emotion, the folds that test it and have none of it to train on."""
    listed = ", ".join(f"{emotion} ({count(number, 'fold')})" for emotion, number in folds.items())
    return f"Tested but absent from training, so never predicted there: {listed}."


def _strict_mean(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = table.groupby(keys, sort=False)[MEANS]
    return groups.mean().where(groups.count().eq(groups.size(), axis=0))


def _pivot(cells: pd.DataFrame, column: str, metric: Metric) -> pd.DataFrame:
    """In the order of the benchmark file."""
    scores = _strict_mean(cells, [*ENTRY, column])[metric.name]
    return scores.unstack(column).reindex(scores.index.droplevel(column).unique(), columns=cells[column].unique())
