"""Every combination of an experiment's lists, as cells and as the fits that they need."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from serbench.benchmark.model import Chain, Condition, Experiment, joined
from serbench.cache.digests import digest
from serbench.components.base import defines
from serbench.components.classifier import Classifier
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.errors import blaming
from serbench.identities import Identities, Identity
from serbench.planning.copies import Block, CopyPlanner
from serbench.planning.folds import CheckedFold, Side
from serbench.planning.pools import Pool
from serbench.registry import Choice
from serbench.session import Session
from serbench.work.fitting import Targets


@dataclass(frozen=True)
class View:
    """A feature set's vectors, or its frames."""

    key: str
    identity: Identity = field(compare=False)
    frames: bool = field(compare=False, default=False)

    @classmethod
    def of(cls, identities: Identities, features: Choice[FeatureSet], frames: bool = False) -> "View":
        identity = identities.of_feature_set(features)
        return cls(digest(identity.key, frames), identity, frames)

    @property
    def features(self) -> Choice[FeatureSet]:
        return self.identity.choice


@dataclass(frozen=True, eq=False)
class Learner:
    """A classifier and what it is fed."""

    key: str
    identity: Identity
    views: tuple[View, ...]
    keep_scores: bool

    @property
    def classifier(self) -> Choice[Classifier]:
        return self.identity.choice


@dataclass(frozen=True, eq=False)
class Fit:
    """One fit. It serves every test set, of any experiment, that shares its training data; `tests` has them by key."""

    key: str
    learner: Learner
    train: Block
    targets: Targets
    tests: dict[str, Block] = field(default_factory=dict)


class Part(NamedTuple):
    """One fold's share of a cell."""

    fold: int
    fit: Fit
    test: Block


@dataclass(frozen=True, eq=False)
class Cell:
    """One row of scores.csv, before it has scores."""

    columns: dict[str, Any]
    parts: list[Part]


@dataclass(frozen=True, eq=False)
class Trial:
    """An experiment's folds over one pool."""

    experiment: Experiment
    split: Choice[Split]
    pool: Pool
    folds: list[CheckedFold]

    @property
    def pairs(self) -> dict[tuple[str, str], list[tuple[CheckedFold, Side]]]:
        """The folds of each training corpus and test corpus."""
        pairs = defaultdict(list)
        for fold in self.folds:
            for side in fold.tests:
                pairs[fold.train.name, side.name].append((fold, side))
        return pairs

    @property
    def untrained(self) -> Iterator[dict[str, Any]]:
        """For each pair of corpora, the emotions that some fold tests and never trains on."""
        emotion = self.pool.clips["emotion"].to_numpy()
        for (train, test), sides in self.pairs.items():
            folds: Counter[str] = Counter()
            for fold, side in sides:
                if len(fold.targets.emotions) < len(self.pool.emotions):
                    folds.update(set(emotion[side.rows]) - set(fold.targets.emotions))
            if folds:
                setting = {"experiment": self.experiment.name, "split": self.split.label}
                yield setting | {"train_corpus": train, "test_corpus": test, "folds": dict(sorted(folds.items()))}

    @property
    def cell_count(self) -> int:
        return len(self.pairs) * self.experiment.cells_per_corpus


class Grid:
    """The cells of some trials, and their fits by key."""

    def __init__(self, session: Session, copies: CopyPlanner, seed: int) -> None:
        self.cells: list[Cell] = []
        self.fits: dict[str, Fit] = {}
        self._session = session
        self._seed = seed
        self._block = cache(copies.block)
        self._targets_key = cache(lambda fold: digest(*fold.targets))

    def add(self, trial: Trial) -> None:
        experiment = trial.experiment
        for features, classifier in product(experiment.features, experiment.classifiers):
            learner = self._learner(features, classifier, trial.pool, experiment.keep_scores)
            for stack, (corpora, sides) in product(experiment.train, trial.pairs.items()):
                fits = [self._fit(learner, fold, _chains(stack)) for fold, _ in sides]
                manifests = [manifest for fold, side in sides for manifest, _ in (*fold.train.parts, *side.parts)]
                columns = {
                    "experiment": experiment.name,
                    "split": trial.split.label,
                    "train_corpus": corpora[0],
                    "test_corpus": corpora[1],
                    "train": joined(stack),
                    "features": joined(features),
                    "classifier": classifier.label,
                    "normalize": experiment.normalize,
                    "metric": experiment.metric,
                    "speakers_shared": any(fold.tests[side] for fold, side in sides),
                    "synthetic": any(manifest.about.synthetic for manifest in manifests),
                    "train_patterns": round(sum(len(fit.train) for fit in fits) / len(fits)),
                }
                self.cells += self._cells(columns, experiment.test, sides, fits)

    def whole_fit(self, experiment: Experiment, fold: CheckedFold) -> Fit:
        """The fit of an experiment that has one combination."""
        (features,), (classifier,), (stack,) = experiment.features, experiment.classifiers, experiment.train
        return self._fit(self._learner(features, classifier, fold.train.pool, False), fold, _chains(stack))

    def _cells(
        self,
        columns: dict[str, Any],
        tests: tuple[Condition, ...],
        sides: list[tuple[CheckedFold, Side]],
        fits: list[Fit],
    ) -> Iterator[Cell]:
        for condition in tests:
            for snr_db, chains in _levels(condition).items():
                parts = []
                for (fold, side), fit in zip(sides, fits, strict=True):
                    block = self._block(side, chains, "test")
                    fit.tests.setdefault(block.key, block)
                    parts.append(Part(fold.number, fit, block))
                yield Cell(columns | {"test": condition.label, "snr_db": snr_db}, parts)

    def _learner(
        self, features: tuple[Choice[FeatureSet], ...], classifier: Choice[Classifier], pool: Pool, keep: bool
    ) -> Learner:
        identities = self._session.identities
        views = [View.of(identities, choice) for choice in features]
        if frames := self._gets_frames(features, classifier):
            views.append(View.of(identities, features[0], frames=True))
        identity = identities.of_classifier(classifier, features, frames, pool.emotions)
        key = digest(identity.key, self._seed, keep, *(view.key for view in views))
        return Learner(key, identity, tuple(views), keep)

    def _gets_frames(self, features: tuple[Choice[FeatureSet], ...], classifier: Choice[Classifier]) -> bool:
        with blaming(classifier.spec.name):
            if not classifier.component.wants_frames():
                return False
        if len(features) == 1 and defines(features[0].component, "extract_frames"):
            return True
        reason = "concatenated feature sets have" if len(features) > 1 else "it has"
        self._session.notices.note(
            f"{classifier.spec.name} models one vector per clip of {joined(features)}, since {reason} no frames."
        )
        return False

    def _fit(self, learner: Learner, fold: CheckedFold, chains: tuple[Chain, ...]) -> Fit:
        block = self._block(fold.train, chains, "train")
        key = digest(learner.key, block.key, self._targets_key(fold))
        return self.fits.setdefault(key, Fit(key, learner, block, fold.targets))


def _chains(stack: tuple[Condition, ...]) -> tuple[Chain, ...]:
    return tuple(chain for condition in stack for chain in condition.chains)


def _levels(condition: Condition) -> dict[float | None, tuple[Chain, ...]]:
    """A test condition is scored level by level. Copies at drawn levels are scored together."""
    levels: dict[float | None, tuple[Chain, ...]] = {}
    for snr_db, chain in zip(condition.snr_db, condition.chains, strict=True):
        levels[snr_db] = (*levels.get(snr_db, ()), chain)
    return levels
