"""One entry of the `experiments` section. To add a key, add a field to `ExperimentKeys`."""

from itertools import product
from typing import Annotated, Any, Literal

from serbench.benchmark.chains import CLEAN, Chain, Condition
from serbench.benchmark.entries import Entry, SystemEntry
from serbench.benchmark.keys import Reading, Section, key, read_keys, values_of
from serbench.benchmark.lists import ComponentOf, ConditionName, ListOf, Together
from serbench.benchmark.reader import Value
from serbench.benchmark.words import Emotion, MetricName, Relabelling, Share, Target, TrainingSetNames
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
    also_train_on: Annotated[tuple[Configured[Corpus], ...], ListOf(ComponentOf(Corpus), may_be_empty=True)] = key(
        "Corpora that join every training fold, and are never tested.", None
    )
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
    train_share: Annotated[tuple[float, ...], ListOf(Share())] = key(
        "Shares of each fold's training speakers, for a learning curve.", 1
    )
    test: Annotated[tuple[Condition, ...], ListOf(ConditionName())] = key("Conditions.", CLEAN.label)
    normalize: Literal["none", "speaker", "corpus"] = key("Uses unlabelled test audio.", "none")
    keep_scores: bool = key("Also store each prediction's score per class.", False)
    highlight: Annotated[tuple[str, ...], TrainingSetNames()] = key("Training sets to stand out in SNR curves.", None)
    features: Annotated[
        tuple[tuple[Configured[FeatureSet], ...], ...], ListOf(Together(ComponentOf(FeatureSet)), may_be_empty=True)
    ] = key("An inner list is concatenated.", None)
    classifiers: Annotated[tuple[Configured[Classifier], ...], ListOf(ComponentOf(Classifier), may_be_empty=True)] = (
        key("Each is fitted on each entry of `features`.", None)
    )
    systems: Annotated[tuple[Entry, ...], ListOf(SystemEntry(), may_be_empty=True)] = key(
        "Whole entries, beside `features` and `classifiers` or in their place.", None
    )


class Experiment(ExperimentKeys):
    name: str
    where: dict[Any, str]
    """The file and line of each key, by name, and of each component."""

    @classmethod
    def read(cls, written: Value, reading: Reading) -> "Experiment":
        """The experiment, less whatever is at fault."""
        values = values_of(ExperimentKeys, written)
        _check_lists(written, values)
        keys = read_keys(ExperimentKeys, values, reading)
        experiment = cls.model_construct(name=written.key, where=reading.places, **keys)
        listed = {entry.name for entry in experiment.systems}
        for entry in experiment._products if listed else ():
            if entry.name in listed:
                values["systems"].fault(f"'{entry.name}' is in this experiment twice. Remove one, or give it a `name`.")
        return experiment

    @property
    def entries(self) -> list[Entry]:
        return [*self._products, *self.systems]

    @property
    def _products(self) -> list[Entry]:
        return [Entry(classifier, features) for features, classifier in product(self.features, self.classifiers)]

    @property
    def label_choice(self) -> LabelChoice:
        return LabelChoice(self.relabel, self.emotions)

    @property
    def cells_per_entry(self) -> int:
        """For one split, one training set, and one pair of training and test corpus."""
        return sum(len(set(condition.snr_db)) for condition in self.test) * len(self.target.targets)

    @property
    def cells_per_corpus(self) -> int:
        """For all its entries and training sets."""
        learners = len(self.features) * len(self.classifiers) + len(self.systems)
        untrained = sum(entry.is_untrained for entry in self.systems)
        return ((learners - untrained) * len(self.train) * len(self.train_share) + untrained) * self.cells_per_entry

    @property
    def components(self) -> dict[Configured[Any], str]:
        """All but its corpora, each with its file and line."""
        listed: list[Configured[Any]] = [*self.split, *(part for group in self.features for part in group)]
        listed += self.classifiers
        listed += [part for entry in self.systems for part in (*entry.features, entry.learner)]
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


def _check_lists(written: Value, values: dict[str, Value]) -> None:
    """It needs both `features` and `classifiers`, or `systems`, or all three."""
    if not isinstance(written.data, dict | None) or not values.keys() >= (written.data or {}).keys():
        return  # its fault has been told
    lacking = [name for name in ("features", "classifiers") if not values[name].data]
    if len(lacking) == 1:
        written.fault(f"'{written.key}' needs {lacking[0]}")
    elif lacking and not values["systems"].data:
        written.fault(f"'{written.key}' needs features, classifiers; or systems")
