"""Which combination of a run to train, and the benchmark that fits it on all its data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from serbench.benchmark.definition import BenchmarkKeys
from serbench.benchmark.keys import written_from
from serbench.errors import InputError, unknown
from serbench.results.boards import Board
from serbench.results.entries import Entry, mean_of
from serbench.results.names import short_labels, without_folders
from serbench.results.results import Results
from serbench.tasks.metric import Metric

_FOR_TESTS_ONLY = ("split", "test", "highlight", "keep_scores")


@dataclass(frozen=True, eq=False)
class Combination:
    """An entry of one corpus's boards, or of all the boards of an experiment across corpora."""

    boards: tuple[Board, ...]
    entry: Entry

    @property
    def experiment(self) -> str:
        return self.boards[0].setting.experiment

    @property
    def corpora(self) -> tuple[str, ...]:
        """Those that its scored models were trained on."""
        return tuple(dict.fromkeys(corpus for board in self.boards for corpus in board.training_corpora))

    @property
    def metric(self) -> Metric:
        return self.boards[0].metric

    @property
    def usual_metric(self) -> Metric:
        """Its task's default, which is at most 1."""
        return self.boards[0].task.default_metric

    def score(self, metric: Metric) -> float:
        return fmean(mean_of(board.cells_of(self.entry), metric.name) for board in self.boards)

    @property
    def shortfall(self) -> float:
        """From 0 for a perfect score to 1 for that of chance."""
        return (1 - self.score(self.usual_metric)) / (1 - self.boards[0].chance or 1)

    @property
    def doubts(self) -> tuple[bool, ...]:
        """Reasons to prefer any other."""
        first = self.boards[0]
        return (
            any(board.is_contaminated(self.entry) for board in self.boards),
            first.task.name != "emotion",
            first.setting.speakers_shared,
            first.setting.normalize != "none",
            any(board.synthetic for board in self.boards),
        )

    def names(self, option: str) -> tuple[str, ...]:
        if option == "corpus":
            return self.corpora
        return (self.experiment,) if option == "experiment" else (getattr(self.entry, option),)


def choose_combination(results: Results, wanted: Mapping[str, str | None]) -> Combination:
    """Among those that fit the `wanted` names, each leaderboard's leader; of these, the furthest from chance."""
    found = list(_combinations(results))
    if not found:
        raise InputError(f"no combination of {results.folder} completed all its cells, other than imported predictions")
    shown = short_labels(results.scores, results.record["benchmark"]["defaults"])
    for option, name in wanted.items():
        if name is not None:
            short = shown.get(option, {})
            in_full = dict(zip(without_folders(short.values()), short, strict=True))
            found = _named(found, option, name if name in short else in_full.get(name, name))
    leaders: dict[object, Combination] = {}
    for combination in sorted(found, key=lambda each: -each.metric.sign * each.score(each.metric)):
        leaders.setdefault((combination.experiment, combination.corpora, combination.doubts), combination)
    return min(leaders.values(), key=lambda leader: (leader.doubts, leader.shortfall))


def _named(combinations: list[Combination], option: str, name: str) -> list[Combination]:
    """Where nothing has just this name, it also stands for itself with any options."""
    valid = dict.fromkeys(each for combination in combinations for each in combination.names(option) if each)
    meant = {name} if name in valid else {each for each in valid if each.startswith(f"{name}(")}
    if not meant:
        raise InputError(f"--{option}: {unknown('name', name.replace(',', ' '), valid)}")
    return [combination for combination in combinations if meant.intersection(combination.names(option))]


def _combinations(results: Results) -> Iterator[Combination]:
    for comparison in results.comparisons:
        is_across = any(board.is_transfer for board in comparison.boards)
        together = defaultdict(list)  # a corpus may have several test sets
        for board in comparison.boards:
            together["" if is_across else board.tested_corpus].append(board)
        for boards in together.values():
            largest = max(boards[0].experiment["train_share"])
            ran_on_all = set.intersection(*(set(board.ran) for board in boards))
            for entry in boards[0].ran:
                if entry in ran_on_all and entry.train_share >= largest and not boards[0].is_unaudited(entry):
                    yield Combination(tuple(boards), entry)


def narrowed_benchmark(record: dict[str, Any], combination: Combination) -> dict[str, Any]:
    """A benchmark of the one combination, from the run's own record: the original file may have changed."""
    benchmark, entry = record["benchmark"], combination.entry
    recorded = benchmark["experiments"][combination.experiment]
    stack = next((stack for stack in recorded["train"] if "+".join(stack) == entry.train), recorded["train"][0])
    experiment = {key: value for key, value in recorded.items() if key not in _FOR_TESTS_ONLY} | {
        "corpora": [corpus for corpus in recorded["corpora"] if corpus["label"] in combination.corpora],
        "train": [stack],
        "train_share": [entry.train_share],
        "systems": [system for system in recorded["systems"] if system["label"] == entry.system],
        "features": [],
        "classifiers": [],
    }
    if not experiment["systems"]:
        experiment["features"] = [group for group in recorded["features"] if _joined(group) == entry.features]
        experiment["classifiers"] = [each for each in recorded["classifiers"] if each["label"] == entry.classifier]
    conditions = {name: benchmark["conditions"][name] for name in stack}
    narrowed = benchmark | {"conditions": conditions, "experiments": {combination.experiment: experiment}}
    return written_from(BenchmarkKeys, narrowed)


def _joined(components: list[dict[str, Any]]) -> str:
    return "+".join(component["label"] for component in components)
