"""What an entry of `corpora` comes to: one corpus's manifest, or those of the members of a union."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from serbench.components.base import defines
from serbench.components.corpus import Corpus
from serbench.corpus.manifest import Manifest, load_manifest
from serbench.corpus.recordings import recording_numbers
from serbench.corpus.scanning import AbsentCorpus
from serbench.errors import InputError, Problems
from serbench.registry import Registry
from serbench.session import Session

IDENTICAL = "copies of one recording stay on the same side of every fold"
MOST_LISTED = 3


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each member keeps its own name, speakers and draws of noise, so it shares features with runs of its own.

    `recordings` has a number for each of the members' clips in turn, which the copies of one recording share.
    """

    name: str
    members: tuple[Manifest, ...]
    recordings: np.ndarray

    @property
    def synthetic(self) -> bool:
        return any(member.about.synthetic for member in self.members)

    @cached_property
    def everything(self) -> pd.DataFrame:
        """The members' clips, indexed by the member's position and the row there."""
        return pd.concat([member.clips for member in self.members], keys=range(len(self.members)))

    @cached_property
    def identical(self) -> list[pd.DataFrame]:
        """The groups of clips that are copies of one recording."""
        copied = pd.Series(self.recordings).duplicated(keep=False).to_numpy()
        return [group for _, group in self.everything[copied].groupby(self.recordings[copied], sort=False)]

    @cached_property
    def clips(self) -> pd.DataFrame:
        """Less one recording under two speakers: a label is wrong, and it would cross a speaker-independent fold."""
        speakers = self.everything.groupby(["corpus", "speaker"]).ngroup()
        return self.everything[speakers.groupby(self.recordings).transform("nunique") == 1]

    def unless_empty(self) -> "Dataset":
        if self.clips.empty and len(self.everything):
            first, second = self.qualified(self.identical[0], "utterance").iloc[:2]
            raise InputError(
                f"every recording of {self.name} is there under two speakers, as {first} and {second} are. Keep one"
                " copy of each."
            )
        if self.clips.empty:
            raise InputError(
                f"{self.name} has no usable recording. `serbench inspect` lists what is left out, and why."
            )
        return self

    def qualified(self, clips: pd.DataFrame, column: str) -> pd.Series:
        """Utterance or speaker ids that are unique in the whole dataset."""
        if len(self.members) == 1:
            return clips[column]
        return (clips["corpus"] + "/" + clips[column]).where(clips[column] != "", "")


def has_two_speakers(clips: pd.DataFrame) -> bool:
    return len(set(zip(clips["corpus"], clips["speaker"], strict=True))) > 1


class Datasets:
    """Loads each corpus once, however many experiments and unions name it."""

    def __init__(self, session: Session, registry: Registry) -> None:
        self._session = session
        self._registry = registry
        self._identities: dict[str, str] = {}
        self._loaded: dict[str, Dataset | InputError] = {}

    def get(self, corpus: Corpus) -> Dataset | None:
        """None if it is optional and absent. Raises `InputError` for any other that cannot be had."""
        try:
            return self.require(corpus)
        except AbsentCorpus as absent:
            if not corpus.optional:
                raise
            self._session.notices.leave_out(self._registry.plain(corpus), "", str(absent))
            return None

    def require(self, corpus: Corpus) -> Dataset:
        name = self._registry.plain(corpus)
        identity = json.dumps([type(corpus).__qualname__, self._registry.plain(dict(corpus, optional=None))])
        if self._identities.setdefault(name, identity) != identity:
            raise InputError(f"two different corpora are both called '{name}'. Give one a `name`.")
        if name not in self._loaded:
            try:
                self._loaded[name] = self._load(name, corpus)
            except InputError as error:
                self._loaded[name] = error
        if isinstance(loaded := self._loaded[name], InputError):
            raise loaded
        return loaded

    def _load(self, name: str, corpus: Corpus) -> Dataset:
        members = (
            self._members(name, corpus) if defines(corpus, "members") else [load_manifest(self._session, name, corpus)]
        )
        dataset = Dataset(name, tuple(members), recording_numbers(self._session, members))
        self._report_identical(dataset)
        return dataset

    def _members(self, name: str, corpus: Corpus) -> list[Manifest]:
        problems, wanted = Problems(), corpus.members()
        found: list[Manifest] = []
        for member in wanted:
            with problems.gathering():
                found += dataset.members if (dataset := self.get(member)) else ()
        problems.refuse_if_any()
        if not found:
            names = ", ".join(self._registry.plain(member) for member in wanted)
            raise AbsentCorpus(f"{name} is absent: none of its members ({names}) is in {self._registry.data}.")
        if len(set(found)) < len(found):
            raise InputError(f"{name} holds a corpus twice. Remove one.")
        return found

    def _report_identical(self, dataset: Dataset) -> None:
        notices, twins = self._session.notices, []
        for group in dataset.identical:
            if len(dataset.members) > 1 and group["corpus"].nunique() == 1:
                continue  # the member has reported it
            utterances = dataset.qualified(group, "utterance").to_numpy()
            if has_two_speakers(group):
                for utterance, other in zip(utterances, np.roll(utterances, 1), strict=True):
                    notices.leave_out(dataset.name, utterance, f"is one recording under two speakers (see {other})")
            else:
                twins.append(" = ".join(utterances))
        if twins:
            more = f"; and {len(twins) - MOST_LISTED:,} more" * (len(twins) > MOST_LISTED)
            listed = "; ".join(twins[:MOST_LISTED]) + more
            notices.note(f"{dataset.name}: {IDENTICAL}: {listed}.")
