"""Loading each entry of `corpora` once, however many experiments and unions name it."""

import json

import numpy as np

from serbench.components.base import defines
from serbench.components.corpus import Corpus
from serbench.corpus.copies.grouping import recording_numbers
from serbench.corpus.dataset import Dataset, has_two_speakers
from serbench.corpus.loading import load_manifest
from serbench.corpus.manifest import Manifest
from serbench.corpus.scanning import AbsentCorpus
from serbench.errors import InputError, Problems, some_of
from serbench.execution.session import Session

IDENTICAL = "copies of one recording stay on the same side of every fold"
MOST_LISTED = 3


class Datasets:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._registry = session.registry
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
        self._identities.setdefault(name, identity)
        if self._identities[name] != identity:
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
            listed = some_of(twins, MOST_LISTED, "; ")
            notices.note(f"{dataset.name}: {IDENTICAL}: {listed}.")
