"""One entry of the `experiments` section. To add a key, add a field to `ExperimentKeys`."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Literal

from serbench.benchmark.chains import CLEAN, Chain, Condition
from serbench.benchmark.keys import Reading, Section, key, read_keys, values_of
from serbench.benchmark.lists import ComponentOf, ConditionName, ListOf, Together, joined
from serbench.benchmark.reader import Value
from serbench.benchmark.words import Emotion, MetricName, Relabelling, Target, TrainingSetNames
from serbench.components.augmenter import Role
from serbench.components.classifier import Classifier
from serbench.components.configured import Configured
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.tasks.labels import LabelChoice
from serbench.tasks.metric import Metric
from serbench.tasks.task import Task


class ExperimentKeys(Section):
    """Every combination of its lists is run. A key is read after those above it."""

    corpora: Annotated[tuple[Configured[Corpus], ...], ListOf(ComponentOf(Corpus))] = key("What to train and test on.")
    target: Annotated[Task, Target()] = key("A column of categories, votes, or {ratings: [...]}.", "emotion")
    metric: Annotated[Metric, MetricName()] = key("What is ranked, tested and shown. Default: the target's own.", None)
    relabel: Annotated[dict[str, str], Relabelling()] = key("Applied before `emotions`.", None)
    emotions: Annotated[tuple[str, ...] | None, ListOf(Emotion(), optional=True)] = key(
        "Default: all; across corpora, those that they share.", None
    )
    split: Annotated[tuple[Configured[Split], ...], ListOf(ComponentOf(Split))] = key(
        "How the folds are drawn.", "speaker_folds"
    )
    train: Annotated[tuple[tuple[Condition, ...], ...], ListOf(Together(ConditionName()))] = key(
        "Conditions. An inner list is stacked.", CLEAN.label
    )
    test: Annotated[tuple[Condition, ...], ListOf(ConditionName())] = key("Conditions.", CLEAN.label)
    normalize: Literal["none", "speaker", "corpus"] = key("Uses unlabelled test audio.", "none")
    keep_scores: bool = key("Also store each prediction's score per class.", False)
    highlight: Annotated[tuple[str, ...], TrainingSetNames()] = key("Training sets to stand out in SNR curves.", None)
    features: Annotated[tuple[tuple[Configured[FeatureSet], ...], ...], ListOf(Together(ComponentOf(FeatureSet)))] = (
        key("An inner list is concatenated.")
    )
    classifiers: Annotated[tuple[Configured[Classifier], ...], ListOf(ComponentOf(Classifier))] = key(
        "Each is fitted on each entry of `features`."
    )


@dataclass(frozen=True)
class Entry:
    """What is trained and tested: a classifier on some concatenated feature sets."""

    features: tuple[Configured[FeatureSet], ...]
    classifier: Configured[Classifier]

    @property
    def columns(self) -> dict[str, str]:
        """Its names in results."""
        features, classifier = joined(self.features), self.classifier.label
        return {"system": f"{features} + {classifier}", "features": features, "classifier": classifier}


class Experiment(ExperimentKeys):
    name: str
    where: dict[Any, str]
    """The file and line of each key, by name, and of each component."""

    @classmethod
    def read(cls, written: Value, reading: Reading) -> "Experiment":
        """The experiment, less whatever is at fault."""
        keys = read_keys(ExperimentKeys, values_of(ExperimentKeys, written), reading)
        return cls.model_construct(name=written.key, where=reading.places, **keys)

    @property
    def entries(self) -> list[Entry]:
        return [Entry(features, classifier) for features, classifier in product(self.features, self.classifiers)]

    @property
    def label_choice(self) -> LabelChoice:
        return LabelChoice(self.relabel, self.emotions)

    @property
    def cells_per_corpus(self) -> int:
        """For one split, and one pair of training and test corpus."""
        tests = sum(len(set(condition.snr_db)) for condition in self.test)
        return len(self.features) * len(self.classifiers) * len(self.train) * tests * len(self.target.targets)

    @property
    def components(self) -> dict[Configured[Any], str]:
        """All but its corpora, each with its file and line."""
        listed: list[Configured[Any]] = [*self.split, *(part for group in self.features for part in group)]
        listed += self.classifiers
        augmenters = {augmenter: condition.where for condition in self.conditions for augmenter in condition.augmenters}
        return {component: self.where[component] for component in listed} | augmenters

    @property
    def training_conditions(self) -> list[Condition]:
        return list(dict.fromkeys(condition for stack in self.train for condition in stack))

    @property
    def conditions(self) -> list[Condition]:
        return list(dict.fromkeys([*self.training_conditions, *self.test]))

    @property
    def chains(self) -> list[tuple[Chain, Role]]:
        """Every chain of augmenters, with the side that hears it."""
        trained = [chain for condition in self.training_conditions for chain in condition.chains]
        tested = [chain for condition in self.test for chain in condition.chains]
        return [*((chain, "train") for chain in trained), *((chain, "test") for chain in tested)]
