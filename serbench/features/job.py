"""The job that turns copies of clips into features in the cache."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from serbench.audio.samples import RATE
from serbench.audio.spans import Span
from serbench.components.base import defines
from serbench.components.configured import Spec
from serbench.components.features import FeatureSet
from serbench.components.seeding import prepare_torch, seed_globals
from serbench.errors import summary
from serbench.execution.cache.digests import seed_from
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.store import Store
from serbench.execution.cache.warnings import Warned, catching_warnings
from serbench.execution.instances import component
from serbench.features.augmenting import CHANGED, ComponentFailure, Copier, finite_array
from serbench.features.packs import Slot, chain_of, shelf_name, write_packs
from serbench.planning.links import Link
from serbench.tasks.values import BadPrediction

BATCH_CLIPS = 32
BATCH_SAMPLES = 600 * RATE
HELD_BYTES = 32e6  # an encoder's frames take about a megabyte a second


class Copy(NamedTuple):
    """A copy to make of a clip: the shelf names its chain, and `choices` has each link's choice."""

    shelf: str
    key: bytes
    choices: tuple[Hashable, ...]

    @property
    def result(self) -> str:
        return result_name(self.shelf, self.key)


def result_name(shelf: str, key: bytes) -> str:
    """What a warning is about: the copy of this key on this shelf."""
    return f"{chain_of(shelf)}/{key.decode()}"


@dataclass(frozen=True)
class Source:
    span: Span
    audio: str
    seconds: float
    copies: list[Copy] = field(default_factory=list)


class Whole(NamedTuple):
    """The extractor whose vectors a pass for frames gives too."""

    key: str
    inputs: Inputs


class Rejection(str):
    """Why a feature set has no answer for one clip, as against a failure of an augmenter or a worker."""


Extracted = dict[str, dict[bytes, Slot | str]]
"""By shelf and key: where the features went, or why there are none."""


@dataclass(frozen=True)
class ExtractJob:
    """If its copies are `made` already, each has its samples or the reason why it has none."""

    store: Store
    spec: Spec[FeatureSet]
    inputs: Inputs
    frames: bool
    chains: dict[str, tuple[Link, ...]]
    sources: list[Source]
    whole: Whole | None
    made: list[tuple[Copy, np.ndarray | str]] | None = None

    @property
    def weight(self) -> float:
        return sum(source.seconds * len(source.copies) for source in self.sources)

    def failed(self, reason: str) -> Extracted:
        extracted: Extracted = defaultdict(dict)
        for source in self.sources:
            for copy in source.copies:
                extracted[copy.shelf][copy.key] = reason
        return extracted

    def prepared(self) -> "ExtractJob":
        with catching_warnings() as warned:
            made = list(self._copies(warned))
        self._save_context(warned, self._augmenters)
        return replace(self, made=made)

    @property
    def _feature_sets(self) -> set[Inputs]:
        return {self.inputs, self.whole.inputs} if self.whole else {self.inputs}

    @property
    def _augmenters(self) -> set[Inputs]:
        return {link.inputs for links in self.chains.values() for link in links}

    def __call__(self) -> Extracted:
        extracted: Extracted = defaultdict(dict)
        arrays: dict[str, dict[bytes, np.ndarray]] = defaultdict(dict)
        held_bytes = 0
        prepare_torch(self.inputs.libraries)
        with catching_warnings() as warned:
            for batch in _batches(self._copies(warned) if self.made is None else self.made, extracted):
                for copy, result in self._extract(batch, warned):
                    if isinstance(result, str):
                        extracted[copy.shelf][copy.key] = result
                    else:
                        arrays[copy.shelf][copy.key] = result
                        held_bytes += result.nbytes
                    if held_bytes > HELD_BYTES:
                        self._store(arrays, warned, extracted)
                        held_bytes = 0
        self._store(arrays, warned, extracted)
        return extracted

    def _store(self, arrays: dict[str, dict[bytes, np.ndarray]], warned: Warned, extracted: Extracted) -> None:
        """Move the arrays to the cache."""
        self._save_context(warned, self._feature_sets | self._augmenters)
        for shelf, features in arrays.items():
            extracted[shelf].update(write_packs(self.store, shelf, features))
        arrays.clear()

    def _save_context(self, warned: Warned, used: set[Inputs]) -> None:
        """What was said and read while some results were made. Call it before storing those."""
        warned.save(self.store, *(inputs.key for inputs in self._feature_sets))
        for inputs in used:
            inputs.save(self.store)

    def _copies(self, warned: Warned) -> Iterator[tuple[Copy, np.ndarray | str]]:
        for source in self.sources:
            copier = Copier.of(source.span, source.audio)
            for copy in source.copies:
                links = self.chains[copy.shelf]
                try:
                    made = copier.copy(links, copy.choices) if copier else CHANGED
                except ComponentFailure as failure:
                    made = str(failure)
                warned.attribute(", then ".join(link.spec.name for link in links), [copy.result])
                yield copy, made

    def _extract(self, batch: list[tuple[Copy, np.ndarray]], warned: Warned) -> list[tuple[Copy, np.ndarray | str]]:
        """An array or a reason for each copy. A batch that raises is retried singly, to name the clip."""
        name, copies = self.spec.name, [copy for copy, _ in batch]
        clips, seeds = [samples for _, samples in batch], [seed_from(copy.key) for copy in copies]
        try:
            results = extract_clips(component(self.spec), clips, seeds, self.frames, self.whole is not None)
        except (Exception, SystemExit) as error:
            if len(batch) == 1:
                reason = error.reason if isinstance(error, BadPrediction) else f"raised {summary(error)}"
                return [(copies[0], Rejection(f"{name} {reason}"))]
            return [result for item in batch for result in self._extract([item], warned)]
        finally:
            warned.attribute(name, (copy.result for copy in copies))
        if len(results) != len(batch):
            return [(copy, f"{name} returned {len(results)} vectors for a batch of {len(batch)}") for copy in copies]
        checked = []
        for copy, result in zip(copies, results, strict=True):
            if self.whole:
                result, vector = result
                as_whole = copy._replace(shelf=shelf_name(self.whole.key, chain_of(copy.shelf)))
                checked.append((as_whole, self._checked(vector, dimensions=1)))
            checked.append((copy, self._checked(result, dimensions=2 if self.frames else 1)))
        return checked

    def _checked(self, result: Any, dimensions: int) -> np.ndarray | str:
        try:
            return np.atleast_2d(finite_array(result, dimensions, self.spec.name))
        except ComponentFailure as failure:
            return Rejection(failure)


def _batches(
    copies: Iterable[tuple[Copy, np.ndarray | str]], failures: Extracted
) -> Iterator[list[tuple[Copy, np.ndarray]]]:
    """Of those that have samples. The others go to `failures`."""
    batch: list[tuple[Copy, np.ndarray]] = []
    for copy, made in copies:
        if isinstance(made, str):
            failures[copy.shelf][copy.key] = made
            continue
        batch.append((copy, made))
        if len(batch) == BATCH_CLIPS or sum(len(samples) for _, samples in batch) >= BATCH_SAMPLES:
            yield batch
            batch = []
    if batch:
        yield batch


def extract_clips(
    feature_set: FeatureSet, clips: Sequence[np.ndarray], seeds: Sequence[int], frames: bool, with_whole: bool = False
) -> list[Any]:
    """Whatever the feature set returns for each clip."""
    if not frames and defines(feature_set, "extract_batch"):
        return list(feature_set.extract_batch([samples.copy() for samples in clips]))
    extract = feature_set.extract_frames if frames else feature_set.extract
    results: list[Any] = []
    for samples, seed in zip(clips, seeds, strict=True):
        seed_globals(seed)
        if with_whole:
            its_frames, vector = feature_set.extract_frames_and_whole(samples.copy())
            results.append((_own(its_frames), _own(vector)))
        else:
            results.append(_own(extract(samples.copy())))
    return results


def _own(result: Any) -> Any:
    """An array may be a buffer that its feature set uses again."""
    return result.copy() if isinstance(result, np.ndarray) else result
