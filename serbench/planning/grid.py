"""Every combination of an experiment's lists, as cells and as the fits that they need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from serbench.benchmark.chains import Chain, Condition
from serbench.benchmark.entries import Entry
from serbench.benchmark.experiment import Experiment
from serbench.benchmark.lists import joined
from serbench.components.augmenter import Role
from serbench.errors import InputError, count, some_of
from serbench.execution.cache.digests import digest
from serbench.planning.augmented import Drawn, Stack
from serbench.planning.cross_validation import CrossValidation
from serbench.planning.learners import ImportedAnswers, Learner
from serbench.planning.subsets import CheckedFold, Subset, TestSubset
from serbench.tasks.stored import Predicted


@dataclass(frozen=True, eq=False)
class Fit:
    """One fit. It serves every test set, of any experiment, that shares its training data; `tests` has them by key.

    A system that needs no training has no `train`.
    """

    key: str
    learner: Learner
    fold: CheckedFold
    train: Stack | None
    dev: Stack | None
    tests: dict[str, Stack] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        """The classes, ratings or voted emotions that it can predict."""
        if interpreter := self.learner.interpreter:
            return tuple(interpreter.names)
        return self.fold.train.names

    @property
    def learnt_from(self) -> list[Stack]:
        return [stack for stack in (self.train, self.dev) if stack is not None]

    @property
    def rows(self) -> int:
        """How many copies of clips it is trained on."""
        return 0 if self.train is None else len(self.train)


class FoldTest(NamedTuple):
    """One fold's share of a cell. If its predictions were `imported`, its fit is never run."""

    fold: int
    fit: Fit
    test: Stack
    imported: Predicted | None = None


@dataclass(frozen=True, eq=False)
class Cell:
    """One row of scores.csv, before it has scores."""

    columns: dict[str, Any]
    folds: list[FoldTest]


class Grid:
    """Lays out cells. Fits that are alike are one, and `fits` has them by key."""

    def __init__(self, drawn: Mapping[int, Drawn]) -> None:
        """`drawn` is by seed."""
        self.fits: dict[str, Fit] = {}
        self._under = cache(lambda subset, chain, role, seed: Stack.under(subset, chain, role, drawn[seed]))
        self._stack = cache(self._stacked)
        self._seeded = cache(lambda learner, seed: replace(learner, seed=seed))

    def cells(self, validation: CrossValidation, learners: Mapping[Entry, Learner]) -> Iterator[Cell]:
        experiment = validation.experiment
        largest = max(experiment.train_share)
        for entry in experiment.entries:
            training_sets = [((), largest)] if entry.is_untrained else product(experiment.train, experiment.train_share)
            for (conditions, share), (corpora, of_all_shares) in product(training_sets, validation.pairs.items()):
                tests = [(fold, test) for fold, test in of_all_shares if fold.share == share]
                fits = [self.fit(learners[entry], fold, conditions) for fold, _ in tests]
                tested = {manifest for _, test in tests for manifest in test.manifests}
                columns = {
                    "experiment": experiment.name,
                    "split": validation.split.label,
                    **dict(zip(("train_corpus", "test_corpus"), corpora, strict=True)),
                    "train": joined(conditions),
                    "train_share": 1.0 if entry.is_untrained else float(share),
                    **entry.columns,
                    "normalize": experiment.normalize,
                    "metric": experiment.metric.name,
                    "speakers_shared": any(test.shares_speakers for _, test in tests),
                    "synthetic": any(_is_synthetic(fold.train) or _is_synthetic(test) for fold, test in tests),
                    "train_patterns": round(sum(fit.rows for fit in fits) / len(fits)),
                    "contaminated": any(manifest.goes_by(name) for manifest in tested for name in entry.trained_on),
                    "unaudited": entry.is_imported,
                }
                yield from self._tested(experiment, columns, tests, fits)

    def fit(self, learner: Learner, fold: CheckedFold, conditions: Sequence[Condition]) -> Fit:
        learner = self._seeded(learner, fold.seed)
        if learner.imported is not None:
            return Fit(learner.key, learner, fold, None, None)
        key, train, dev = learner.key, None, None
        if not learner.interpreter:
            chains = tuple(chain for condition in conditions for chain in condition.chains)
            train = self._stack(fold.train, chains, "train", fold.seed)
            key = digest(key, train.key, fold.train.labels_key)
            if fold.dev:
                dev = self._stack(fold.dev, chains, "train", fold.seed)
                key = digest(key, dev.key, fold.dev.labels_key)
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
        imported = fits[0].learner.imported
        for condition in experiment.test:
            for snr_db, chains in condition.chains_by_level.items():
                folds = []
                for (fold, test), fit in zip(tests, fits, strict=True):
                    stack = self._stack(test, chains, "test", fold.seed)
                    fit.tests.setdefault(stack.key, stack)
                    folds.append(FoldTest(fold.number, fit, stack))
                if imported is not None:
                    folds = _with_answers(folds, imported.get((condition.label, snr_db)), columns["system"])
                for target in experiment.target.targets if folds else ():
                    yield Cell(columns | {"test": condition.label, "snr_db": snr_db, "target": target}, folds)

    def _stacked(self, subset: Subset, chains: tuple[Chain, ...], role: Role, seed: int) -> Stack:
        if len(chains) == 1:
            return self._under(subset, chains[0], role, seed)
        return Stack.joined(subset, (self._under(subset, chain, role, seed) for chain in chains))


def _with_answers(folds: list[FoldTest], answers: ImportedAnswers | None, system: str) -> list[FoldTest]:
    """None at all if there are no answers for this corpus and condition. Answers for only some clips are refused."""
    rows = np.unique(np.concatenate([fold.test.subset.rows for fold in folds]))
    if answers is None or not answers.given[rows].any():
        return []
    clips = folds[0].test.subset.clips
    if lacking := clips.table["utterance"].iloc[rows[~answers.given[rows]]].tolist():
        raise InputError(
            f"{system} has no prediction for {count(len(lacking), 'tested clip')} of {clips.name}:"
            f" {some_of(lacking, 5)}. Add them, since a score over the rest could not be compared."
        )
    return [fold._replace(imported=answers.predicted.take(fold.test.clip_rows)) for fold in folds]


def _is_synthetic(subset: Subset) -> bool:
    return any(manifest.about.synthetic for manifest in subset.manifests)
