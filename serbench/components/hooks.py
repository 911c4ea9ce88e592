"""The six hooks. Each only registers: it returns component classes by the name that benchmark files use."""

from collections.abc import Mapping

import pluggy

from serbench.components.augmenter import Augmenter
from serbench.components.base import Component
from serbench.components.classifier import Classifier
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.components.system import System

hookimpl = pluggy.HookimplMarker("serbench")
_hookspec = pluggy.HookspecMarker("serbench")


@_hookspec
def serbench_corpora() -> Mapping[str, type[Corpus]]:
    """Register corpus loaders."""
    raise NotImplementedError


@_hookspec
def serbench_augmenters() -> Mapping[str, type[Augmenter]]:
    """Register augmenters."""
    raise NotImplementedError


@_hookspec
def serbench_feature_sets() -> Mapping[str, type[FeatureSet]]:
    """Register feature sets."""
    raise NotImplementedError


@_hookspec
def serbench_classifiers() -> Mapping[str, type[Classifier]]:
    """Register classifiers."""
    raise NotImplementedError


@_hookspec
def serbench_systems() -> Mapping[str, type[System]]:
    """Register whole systems."""
    raise NotImplementedError


@_hookspec
def serbench_splits() -> Mapping[str, type[Split]]:
    """Register splits."""
    raise NotImplementedError


HOOKS: dict[type[Component], str] = {
    Corpus: "serbench_corpora",
    Augmenter: "serbench_augmenters",
    FeatureSet: "serbench_feature_sets",
    Classifier: "serbench_classifiers",
    System: "serbench_systems",
    Split: "serbench_splits",
}
NOUNS: dict[type[Component], str] = {
    Corpus: "corpus",
    Augmenter: "augmenter",
    FeatureSet: "feature set",
    Classifier: "classifier",
    System: "system",
    Split: "split",
}
NAMED_KINDS = (FeatureSet, Classifier, System, Split)
"""Those that take a `name`, which changes only how they are shown."""
