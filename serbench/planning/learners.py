"""An entry of an experiment, with the keys of all that its results depend on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from serbench.components.answers import Interpreter
from serbench.components.configured import Configured
from serbench.components.system import System
from serbench.execution.cache.digests import digest
from serbench.execution.identities import Identity
from serbench.tasks.stored import Predicted


@dataclass(frozen=True)
class Extractor:
    """A feature set, asked for its vectors or for its frames.

    Vectors may be the `columns` of a `whole`. The pass that gives frames may give the vectors of a `whole` too.
    """

    key: str
    identity: Identity = field(compare=False)
    frames: bool = field(compare=False, default=False)
    whole: "Extractor | None" = field(compare=False, default=None)
    columns: np.ndarray | None = field(compare=False, default=None)

    @classmethod
    def of(cls, identity: Identity, frames: bool = False) -> "Extractor":
        return cls(digest(identity.key, frames), identity, frames)

    @property
    def configured(self) -> Configured[Any]:
        return self.identity.configured

    @property
    def stored(self) -> "Extractor":
        """What is run and cached for it."""
        return self.whole if self.whole and not self.frames else self

    @property
    def activity(self) -> str:
        """For its progress bar."""
        spec = self.configured.spec
        if "answers" in spec.parts:
            return f"Running {self.configured.label}"
        if "whole" in spec.parts:
            return f"Extracting {spec.name}"
        return f"Extracting {self.configured.label}" + (" frames" if self.frames else "")


class Feed(NamedTuple):
    """What a learner is fed: concatenated `vectors`, `frames`, or `audio`."""

    vectors: tuple[Extractor, ...] = ()
    frames: Extractor | None = None
    audio: bool = False

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (*self.vectors, self.frames) if self.frames else self.vectors


class ImportedAnswers(NamedTuple):
    """For one test condition and level, with a row for each of an experiment's clips. Those `given` have an answer."""

    predicted: Predicted
    given: np.ndarray


@dataclass(frozen=True, eq=False)
class Learner:
    """A classifier or a system, what it is fed, and the metric that it may tune itself for.

    A system that needs no training has an `interpreter` of its answers. They may be `imported`, by condition and SNR.
    """

    identity: Identity
    feed: Feed
    metric: str
    seed: int
    keep_scores: bool
    interpreter: Interpreter | None = None
    imported: Mapping[tuple[str, float | None], ImportedAnswers] | None = None

    @cached_property
    def key(self) -> str:
        extractors = (extractor.key for extractor in self.extractors)
        interpreter = self.interpreter and asdict(self.interpreter)
        return digest(self.identity.key, self.metric, self.seed, self.keep_scores, interpreter, *extractors)

    @property
    def configured(self) -> Configured[Any]:
        return self.identity.configured

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return self.feed.extractors

    @property
    def is_whole_system(self) -> bool:
        return isinstance(self.configured.component, System)
