"""An entry of an experiment, with the keys of all that its results depend on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from serbench.components.configured import Configured
from serbench.execution.cache.digests import digest
from serbench.execution.identities import Identity


@dataclass(frozen=True)
class Extractor:
    """A feature set, asked for its vectors or for its frames."""

    key: str
    identity: Identity = field(compare=False)
    frames: bool = field(compare=False, default=False)

    @classmethod
    def of(cls, identity: Identity, frames: bool = False) -> "Extractor":
        return cls(digest(identity.key, frames), identity, frames)

    @property
    def configured(self) -> Configured[Any]:
        return self.identity.configured


@dataclass(frozen=True, eq=False)
class Learner:
    """A classifier, what it is fed, and the metric that it may tune itself for."""

    identity: Identity
    extractors: tuple[Extractor, ...]
    metric: str
    seed: int
    keep_scores: bool

    @cached_property
    def key(self) -> str:
        extractors = (extractor.key for extractor in self.extractors)
        return digest(self.identity.key, self.metric, self.seed, self.keep_scores, *extractors)

    @property
    def configured(self) -> Configured[Any]:
        return self.identity.configured

    @property
    def vector_extractors(self) -> list[Extractor]:
        return [extractor for extractor in self.extractors if not extractor.frames]

    @property
    def gets_frames(self) -> bool:
        return any(extractor.frames for extractor in self.extractors)
