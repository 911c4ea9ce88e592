"""Which features are needed, which the cache holds, and extracting the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from serbench.corpus.manifest import Manifest
from serbench.errors import RunError, blaming, count
from serbench.execution.cache.warnings import saved_warnings
from serbench.execution.executor import Crash
from serbench.execution.session import Session
from serbench.features.audio import AudioTable
from serbench.features.batching import Missing, extract_jobs
from serbench.features.job import Rejection, result_name
from serbench.features.packs import Location, Slot, index_shelf, shelf_name
from serbench.features.reading import FeatureTable
from serbench.planning.augmented import AugmentedCorpus, CorpusRows
from serbench.planning.learners import Extractor, Feed


class FeatureStore:
    """Call `need` for what is wanted, then `extract`; then each part has a `location` or a `failure`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.widths: dict[Extractor, int] = {}
        self._needed: dict[tuple[Extractor, AugmentedCorpus], np.ndarray] = {}
        self._shelves: dict[str, dict[bytes, Slot | str]] = {}
        self._locations: dict[tuple[Extractor, AugmentedCorpus], Location] = {}
        self._failures: dict[tuple[Extractor, AugmentedCorpus], dict[int, str]] = {}

    def need(self, extractors: Iterable[Extractor], parts: Iterable[CorpusRows]) -> None:
        for corpus, rows in parts:
            for extractor in extractors:
                if (extractor, corpus) not in self._needed:
                    self._needed[extractor, corpus] = np.zeros(len(corpus.keys), bool)
                self._needed[extractor, corpus][rows] = True

    def needed(self) -> int:
        """How many extractions are needed: distinct copies of clips, over all feature sets."""
        return len({(shelf, key) for _, _, shelf, keys in self._wanted() for key in keys.values()})

    def missing(self) -> int:
        """How many of those the cache lacks."""
        return sum(self.missing_by_extractor().values())

    def missing_by_extractor(self) -> dict[Extractor, int]:
        return {extractor: sum(map(len, shelves.values())) for extractor, shelves in self._missing().items()}

    def missing_seconds(self) -> dict[Extractor, float]:
        """How much audio those are."""
        return {
            extractor: sum(
                corpus.manifest.seconds[row] for wanted in shelves.values() for corpus, row in wanted.values()
            )
            for extractor, shelves in self._missing().items()
        }

    def extract(self) -> None:
        """Frames come first, since their pass may give vectors too."""
        missing = self._missing()
        for extractor in sorted(missing, key=lambda extractor: not extractor.frames):
            if shelves := self._still(missing[extractor]):
                is_whole_wanted = extractor.whole and self._still(missing.get(extractor.whole, {}))
                self._run(extractor if is_whole_wanted else replace(extractor, whole=None), shelves)
        self._locate()

    def _still(self, missing: Missing) -> Missing:
        lacking = {
            shelf: {key: row for key, row in wanted.items() if key not in self._shelves[shelf]}
            for shelf, wanted in missing.items()
        }
        return {shelf: wanted for shelf, wanted in lacking.items() if wanted}

    def _run(self, extractor: Extractor, missing: Missing) -> None:
        with blaming(extractor.configured.spec.name):
            alone = extractor.configured.component.uses_gpu()
        jobs = extract_jobs(self._session, extractor, missing, alone)
        for job, result in self._session.executor.run(extractor.activity, jobs, alone):
            if isinstance(result, Crash):
                suspects = f"{job.spec.name} or an augmenter"
                result = job.failed(f"{suspects} {result.reason} in a batch of {count(len(job.sources), 'clip')}")
            for shelf in result.keys() & self._shelves.keys():
                self._shelves[shelf].update(result[shelf])

    def note_warnings(self) -> None:
        """Those that were given when the needed features were extracted, now or in an earlier run."""
        for extractor in dict.fromkeys(extractor.stored for extractor, _ in self._needed):
            texts = saved_warnings(
                self._session.store, extractor.identity.key, partial(self._results_in_use, extractor)
            )
            self._session.notices.note_warnings(texts)

    def _results_in_use(self, wanted: Extractor) -> set[str]:
        shelves = [(shelf, keys) for extractor, _, shelf, keys in self._wanted() if extractor.stored == wanted]
        return {result_name(shelf, key) for shelf, keys in shelves for key in keys.values()}

    def location(self, extractor: Extractor, corpus: AugmentedCorpus) -> Location:
        return self._locations[extractor, corpus]

    def table(self, feed: Feed, corpus: AugmentedCorpus, groups: np.ndarray | None) -> FeatureTable:
        return FeatureTable(
            len(corpus.keys),
            tuple(self.location(extractor, corpus) for extractor in feed.vectors),
            self.location(feed.frames, corpus) if feed.frames else None,
            groups,
            AudioTable.of(corpus) if feed.audio else None,
        )

    def failure(self, extractors: Iterable[Extractor], parts: Iterable[CorpusRows]) -> str | None:
        """Why some of these features are missing, with the first recording at fault; None if all are there."""
        for corpus, rows in parts:
            for extractor in extractors:
                failures = self._failures[extractor, corpus]
                if failures and (failed := [row for row in rows.tolist() if row in failures]):
                    others = f" (and {count(len(failures) - 1, 'other')})" if len(failures) > 1 else ""
                    return f"{failures[failed[0]]} on {corpus.manifest.name_of(failed[0])}{others}"
        return None

    @property
    def has_failures(self) -> bool:
        return any(self._failures.values())

    def rejected(self, extractors: Iterable[Extractor], parts: Iterable[CorpusRows]) -> dict[Manifest, dict[int, str]]:
        """By row, why a feature set rejects a clip. One that rejects half the clips is itself at fault."""
        rejected: dict[Manifest, dict[int, str]] = defaultdict(dict)
        for extractor, corpus in product(extractors, {corpus: None for corpus, _ in parts}):
            failures = self._failures.get((extractor, corpus), {})
            if failures and len(failures) < self._needed[extractor, corpus].sum() / 2:
                rejected[corpus.manifest] |= {row: why for row, why in failures.items() if isinstance(why, Rejection)}
        return rejected

    def usable(self, extractors: Sequence[Extractor], part: CorpusRows) -> CorpusRows:
        """Less the clips that `skip_bad_audio` leaves out. Raises `RunError` if any other has no features."""
        corpus, rows = part
        if self._session.skip_bad_audio:
            rejected = self.rejected(extractors, [part])[corpus.manifest]
            leave_out(self._session, corpus.manifest, rejected)
            part = CorpusRows(corpus, np.setdiff1d(rows, list(rejected)).astype(int))
        if reason := self.failure(extractors, [part]):
            raise RunError(reason)
        return part

    def _wanted(self) -> Iterator[tuple[Extractor, AugmentedCorpus, str, dict[int, bytes]]]:
        """Each table's shelf, and the keys of its needed rows."""
        for (extractor, corpus), needed in self._needed.items():
            keys = dict(zip(np.flatnonzero(needed).tolist(), corpus.keys[needed].tolist(), strict=True))
            yield extractor, corpus, shelf_name(extractor.stored.key, corpus.chain_key), keys

    def _missing(self) -> dict[Extractor, Missing]:
        missing: dict[Extractor, Missing] = defaultdict(lambda: defaultdict(dict))
        for extractor, corpus, shelf, keys in self._wanted():
            if shelf not in self._shelves:
                self._shelves[shelf] = dict(index_shelf(self._session.store, shelf))
            if lacking := {key: (corpus, row) for row, key in keys.items() if key not in self._shelves[shelf]}:
                missing[extractor.stored][shelf].update(lacking)
        return missing

    def _locate(self) -> None:
        found: dict[tuple[Extractor, AugmentedCorpus], dict[int, Slot | str]] = {}
        widths: dict[Extractor, Counter[int]] = defaultdict(Counter)
        for extractor, corpus, shelf, keys in self._wanted():
            entries = found[extractor, corpus] = {row: self._shelves[shelf][key] for row, key in keys.items()}
            widths[extractor].update(entry.width for entry in entries.values() if isinstance(entry, Slot))
        for (extractor, corpus), entries in found.items():
            usual, columns = _commonest(widths[extractor]), extractor.columns
            name = extractor.configured.spec.name
            self.widths[extractor] = usual if columns is None else len(columns)
            slots: list[Slot | None] = [None] * len(corpus.keys)
            failures = self._failures[extractor, corpus] = {}
            for row, entry in entries.items():
                if isinstance(entry, str):
                    failures[row] = entry
                elif entry.width != usual:
                    failures[row] = Rejection(f"{name} returned {entry.width} values, not its usual {usual},")
                elif columns is not None and columns.max() >= usual:
                    failures[row] = f"{name} selects position {columns.max()} of {usual} values"
                else:
                    slots[row] = entry
            self._locations[extractor, corpus] = Location.of(slots, columns)


def _commonest(widths: Counter[int]) -> int:
    return max(widths, key=lambda width: widths[width], default=0)


def leave_out(session: Session, manifest: Manifest, rejected: dict[int, str]) -> None:
    for row, reason in sorted(rejected.items()):
        utterance = manifest.clips["utterance"][row]
        session.notices.leave_out(manifest.name, utterance, f"has no features: {reason.rstrip(',')}")
