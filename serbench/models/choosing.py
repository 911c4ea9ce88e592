"""Which combination of a run to train, and the benchmark that fits it on all its data."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from serbench.errors import InputError
from serbench.options import unknown
from serbench.results.boards import ENTRY, Entry
from serbench.results.metrics import Metric
from serbench.results.results import Results


@dataclass(frozen=True)
class Combination:
    """`corpora` is one, or all those of an experiment across corpora."""

    experiment: str
    corpora: tuple[str, ...]
    entry: Entry
    metric: Metric
    score: float
    uar: float
    chance: float
    doubts: tuple[bool, ...]
    """Reasons to prefer any other: shared speakers, normalising, synthetic speech."""

    def names(self, option: str) -> tuple[str, ...]:
        single = dict(zip(("features", "classifier", "train"), self.entry, strict=True), experiment=self.experiment)
        return self.corpora if option == "corpus" else (single[option],)


def choose_combination(results: Results, wanted: Mapping[str, str | None]) -> Combination:
    """Among those that fit the `wanted` names, each leaderboard's leader; of these, the one whose UAR is best for its
    chance level.
    """
    found = list(_combinations(results))
    if not found:
        raise InputError(f"no combination of {results.folder} completed all its cells")
    for option, name in wanted.items():
        if name is not None:
            valid = dict.fromkeys(own for combination in found for own in combination.names(option))
            if not (found := [combination for combination in found if name in combination.names(option)]):
                raise InputError(f"--{option}: {unknown('name', name.replace(',', ' '), valid)}")
    leaders: dict[object, Combination] = {}
    for combination in sorted(found, key=lambda own: -own.metric.sign * own.score):
        leaders.setdefault((combination.experiment, combination.corpora, combination.doubts), combination)
    return min(leaders.values(), key=lambda leader: (leader.doubts, (1 - leader.uar) / (1 - leader.chance or 1)))


def _combinations(results: Results) -> Iterator[Combination]:
    for series in results.series:
        across = any(board.is_transfer for board in series.boards)
        for boards in [series.boards] if across else [[board] for board in series.boards]:
            first = boards[0].first
            corpora = tuple(dict.fromkeys(board.first["test_corpus"] for board in boards))
            synthetic = any(board.first["synthetic"] for board in boards)
            doubts = (bool(first["speakers_shared"]), first["normalize"] != "none", synthetic)
            rankings = pd.concat([board.ranking[["score", "uar"]] for board in boards]).dropna()
            by_entry = rankings.groupby(ENTRY, sort=False)
            means = by_entry.mean()[by_entry.size() == len(boards)]
            for entry, score, uar in means.itertuples():
                yield Combination(
                    first["experiment"], corpora, entry, series.metric, score, uar, boards[0].chance, doubts
                )


def benchmark_source(record: dict[str, Any], combination: Combination) -> str:
    """A benchmark file of the one combination, from the run's own record: the original file may have changed."""
    benchmark = record["benchmark"]
    experiment = benchmark["experiments"][combination.experiment]
    features, classifier, train = combination.entry
    stack = next(stack for stack in experiment["train"] if "+".join(stack) == train)
    group = next(group for group in experiment["features"] if "+".join(part["label"] for part in group) == features)
    lists = {
        "corpora": [own["written"] for own in experiment["corpora"] if own["label"] in combination.corpora],
        "train": [stack],
        "features": [[part["written"] for part in group]],
        "classifiers": [own["written"] for own in experiment["classifiers"] if own["label"] == classifier],
        **{key: experiment[key] for key in ("relabel", "emotions", "normalize")},
    }
    conditions = {
        name: [step["written"] for step in chain] for name in stack if (chain := benchmark["conditions"][name]["chain"])
    }
    settings = {key: benchmark[key] for key in ("seed", "data", "skip_bad_audio", "plugins")}
    return json.dumps(
        settings | {"conditions": conditions, "experiments": {combination.experiment: lists}}, ensure_ascii=False
    )
