"""What a component's results depend on, and so the key that they are kept under.

A built-in depends on its code and its options alone. A plugin may depend on anything, so its key also holds its answer
to a probe, asked afresh by each command, and the state of the files that it has been seen to read.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from serbench.cache.digests import digest
from serbench.cache.inputs import Inputs
from serbench.cache.keys import Contents, Keys
from serbench.cache.store import Store
from serbench.components.augmenter import Augmenter
from serbench.components.classifier import Classifier
from serbench.components.features import FeatureSet
from serbench.errors import blaming
from serbench.registry import Choice
from serbench.work.executor import Crash, Executor
from serbench.work.probing import Answer, ProbeTask, Shape, ask_augmenter, ask_classifier, ask_feature_set


@dataclass(frozen=True, eq=False)
class Identity:
    """`answer` is to the probe, during which the component had `read` these files. A built-in is not probed."""

    choice: Choice[Any]
    contents: Contents
    inputs: Inputs
    answer: Answer = field(default_factory=list)
    read: dict[Path, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.inputs.key

    @property
    def is_built_in(self) -> bool:
        return not self.contents.sources


class Identities:
    """Each is worked out once per command."""

    def __init__(self, store: Store, keys: Keys, executor: Executor) -> None:
        self._store = store
        self._executor = executor
        self._keys = keys
        self.unprobed = cache(self._unprobed)
        self.of_feature_set = cache(self._of_feature_set)
        self.of_classifier = cache(self._of_classifier)

    def _unprobed(self, choice: Choice[Any]) -> Identity:
        contents = self._keys.contents(choice.component)
        return Identity(choice, contents, Inputs(contents.key, frozenset(contents.sources), frozenset(contents.paths)))

    def _of_feature_set(self, choice: Choice[FeatureSet]) -> Identity:
        identity = self.unprobed(choice)
        return identity if identity.is_built_in else self.probed(identity, ask_feature_set)

    def of_augmenter(self, choice: Choice[Augmenter], snr_db: Sequence[float], chosen: Sequence[Hashable]) -> Identity:
        """For a plugin, given a level and a choice for each of the probe's clips."""
        return self.probed(self.unprobed(choice), partial(ask_augmenter, snr_db=snr_db, choices=chosen))

    def _of_classifier(
        self, choice: Choice[Classifier], features: tuple[Choice[FeatureSet], ...], frames: bool, emotions: tuple[str]
    ) -> Identity:
        """A plugin is probed with the real emotions and widths, since its weights may fit no others."""
        identity = self.unprobed(choice)
        if identity.is_built_in:
            return identity
        return self.probed(identity, partial(ask_classifier, shape=self.shape(features, frames, emotions)))

    def shape(self, features: Sequence[Choice[FeatureSet]], frames: bool, emotions: tuple[str, ...]) -> Shape:
        answers = [self._feature_answer(choice) for choice in features]
        width = sum(answer[0].shape[-1] for answer in answers if answer)
        return Shape(emotions, width, answers[0][-1].shape[-1] if frames and answers[0] else 0)

    def _feature_answer(self, choice: Choice[FeatureSet]) -> Answer:
        identity = self.of_feature_set(choice)
        if not identity.is_built_in:
            return identity.answer
        if not (answer := self._store.get(entry := f"probes/{identity.key}")):
            answer = self.probed(identity, ask_feature_set).answer
            self._store.put(entry, *answer)
        return list(answer)

    def probed(self, identity: Identity, ask: Callable[[Any], Answer]) -> Identity:
        component, spec = identity.choice.component, identity.choice.spec
        with blaming(spec.name):
            alone = isinstance(component, FeatureSet) and component.uses_gpu()
        task = ProbeTask(self._store, spec, identity.inputs, ask)
        ((_, result),) = self._executor.run(f"Probing {spec.name}", [task], alone)
        answer, read = ([], {}) if isinstance(result, Crash) else result
        inputs = replace(identity.inputs, key=digest(identity.key, *answer)).as_they_are_now(self._store)
        return replace(identity, inputs=inputs, answer=answer, read=read)
