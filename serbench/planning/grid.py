"""Every combination of an experiment's lists, as cells and as the fits that they need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from serbench.benchmark.chains import Chain, Condition
from serbench.benchmark.experiment import Entry, Experiment
from serbench.benchmark.lists import joined
from serbench.components.augmenter import Role
from serbench.execution.cache.digests import digest
from serbench.planning.augmented import Drawn, Stack
from serbench.planning.cross_validation import CrossValidation
from serbench.planning.folds import CheckedFold, LabelledSubset, Subset, TestSubset
from serbench.planning.learners import Learner


@dataclass(frozen=True, eq=False)
class Fit:
    """One fit. It serves every test set, of any experiment, that shares its training data; `tests` has them by key."""

    key: str
    learner: Learner
    fold: CheckedFold
    train: Stack
    dev: Stack | None
    tests: dict[str, Stack] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        """The classes, ratings or voted emotions that it learns."""
        return self.fold.train.labels.targets.names

    @property
    def learnt_from(self) -> list[Stack]:
        return [self.train] if self.dev is None else [self.train, self.dev]


class FoldTest(NamedTuple):
    """One fold's share of a cell."""

    fold: int
    fit: Fit
    test: Stack


@dataclass(frozen=True, eq=False)
class Cell:
    """One row of scores.csv, before it has scores."""

    columns: dict[str, Any]
    folds: list[FoldTest]


class Grid:
    """Lays out cells. Fits that are alike are one, and `fits` has them by key."""

    def __init__(self, drawn: Drawn) -> None:
        self.fits: dict[str, Fit] = {}
        self._under = cache(lambda subset, chain, role: Stack.under(subset, chain, role, drawn))
        self._stack = cache(self._stacked)
        self._labels_key = cache(_labels_key)

    def cells(self, validation: CrossValidation, learners: Mapping[Entry, Learner]) -> Iterator[Cell]:
        experiment = validation.experiment
        for entry, conditions, corpora in product(experiment.entries, experiment.train, validation.pairs):
            tests = validation.pairs[corpora]
            fits = [self.fit(learners[entry], fold, conditions) for fold, _ in tests]
            columns = {
                "experiment": experiment.name,
                "split": validation.split.label,
                **dict(zip(("train_corpus", "test_corpus"), corpora, strict=True)),
                "train": joined(conditions),
                **entry.columns,
                "normalize": experiment.normalize,
                "metric": experiment.metric.name,
                "speakers_shared": any(test.shares_speakers for _, test in tests),
                "synthetic": any(_is_synthetic(fold.train) or _is_synthetic(test) for fold, test in tests),
                "train_patterns": round(sum(len(fit.train) for fit in fits) / len(fits)),
            }
            yield from self._tested(experiment, columns, tests, fits)

    def fit(self, learner: Learner, fold: CheckedFold, conditions: Sequence[Condition]) -> Fit:
        chains = tuple(chain for condition in conditions for chain in condition.chains)
        train = self._stack(fold.train, chains, "train")
        key = digest(learner.key, train.key, self._labels_key(fold.train))
        dev = None
        if fold.dev:
            dev = self._stack(fold.dev, chains, "train")
            key = digest(key, dev.key, self._labels_key(fold.dev))
        if key not in self.fits:
            self.fits[key] = Fit(key, learner, fold, train, dev)
        return self.fits[key]

    def _tested(
        self,
        experiment: Experiment,
        columns: dict[str, Any],
        tests: list[tuple[CheckedFold, TestSubset]],
        fits: list[Fit],
    ) -> Iterator[Cell]:
        for condition in experiment.test:
            for snr_db, chains in condition.chains_by_level.items():
                folds = []
                for (fold, test), fit in zip(tests, fits, strict=True):
                    stack = self._stack(test, chains, "test")
                    fit.tests.setdefault(stack.key, stack)
                    folds.append(FoldTest(fold.number, fit, stack))
                for target in experiment.target.targets:
                    yield Cell(columns | {"test": condition.label, "snr_db": snr_db, "target": target}, folds)

    def _stacked(self, subset: Subset, chains: tuple[Chain, ...], role: Role) -> Stack:
        if len(chains) == 1:
            return self._under(subset, chains[0], role)
        return Stack.joined(subset, (self._under(subset, chain, role) for chain in chains))


def _labels_key(subset: LabelledSubset) -> str:
    labels = subset.labels
    return digest(labels.task, labels.targets.names, labels.targets.values.ravel(), labels.recordings, labels.groups)


def _is_synthetic(subset: Subset) -> bool:
    return any(manifest.about.synthetic for manifest in subset.by_manifest)
