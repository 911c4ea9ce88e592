"""A benchmark, validated and with its grids expanded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from serbench.components.augmenter import Augmenter
from serbench.components.classifier import Classifier
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.snr import Level
from serbench.components.split import Split
from serbench.registry import Choice, Registry


@dataclass(frozen=True)
class Step:
    """An augmenter at one of its SNR levels, if it has any."""

    augmenter: Choice[Augmenter]
    level: Level | None


Chain = tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Condition:
    """A named chain of augmenters. `chains` has one per SNR level; `snr_db` is each one's level, if it is fixed."""

    label: str
    chains: tuple[Chain, ...]
    snr_db: tuple[float | None, ...]
    where: str = ""


CLEAN = Condition("clean", ((),), (None,))


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every combination of its lists is run. An inner tuple is stacked (`train`) or concatenated (`features`)."""

    name: str
    corpora: tuple[Choice[Corpus], ...]
    relabel: dict[str, str]
    emotions: tuple[str, ...] | None
    splits: tuple[Choice[Split], ...]
    train: tuple[tuple[Condition, ...], ...]
    test: tuple[Condition, ...]
    normalize: str
    metric: str
    keep_scores: bool
    features: tuple[tuple[Choice[FeatureSet], ...], ...]
    classifiers: tuple[Choice[Classifier], ...]
    highlight: tuple[str, ...]
    where: dict[Any, str]
    """The file and line of each key (by name) and each component (by its `Choice`)."""

    @property
    def cells_per_corpus(self) -> int:
        """For one split, and one pair of training and test corpus."""
        tests = sum(len(set(condition.snr_db)) for condition in self.test)
        return len(self.features) * len(self.classifiers) * len(self.train) * tests

    @property
    def components(self) -> dict[Choice[Any], str]:
        """All but its corpora, each with its file and line."""
        own: list[Choice[Any]] = [*self.splits, *(part for group in self.features for part in group), *self.classifiers]
        steps = {step.augmenter: condition.where for condition in self.conditions for step in condition.chains[0]}
        return {choice: self.where[choice] for choice in own} | steps

    @property
    def conditions(self) -> list[Condition]:
        return list(dict.fromkeys([*(condition for stack in self.train for condition in stack), *self.test]))


@dataclass(frozen=True, eq=False)
class Benchmark:
    file: Path
    registry: Registry
    seed: int
    skip_bad_audio: bool
    conditions: dict[str, list[Condition]]
    """By name as written; a grid makes several."""
    experiments: tuple[Experiment, ...]


def joined(parts: tuple[Condition, ...] | tuple[Choice[Any], ...]) -> str:
    """The name of a stack or a concatenation: `a+b`."""
    return "+".join(part.label for part in parts)
