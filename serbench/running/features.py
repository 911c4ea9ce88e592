"""Which features are needed, which the cache holds, and extracting the rest."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np

from serbench.cache.packs import Location, Slot, index_shelf
from serbench.cache.warned import saved_warnings
from serbench.corpus.manifest import Manifest
from serbench.errors import RunError, blaming, count
from serbench.planning.copies import Copies, Stretch
from serbench.planning.grid import View
from serbench.session import Session
from serbench.work.augmenting import Link
from serbench.work.executor import Crash
from serbench.work.extracting import Copy, ExtractTask, Rejection, Source, result_name
from serbench.work.tables import Table

# A task is large enough to share decoding and rooms among its copies, and small enough to keep every core busy.
TASK_CHAINS = 32
TASK_CLIPS = 64
TASK_SECONDS = 4000
TASKS_PER_WORKER = 8

Missing = dict[str, dict[bytes, tuple[Copies, int]]]
"""By shelf and key, a row that the cache lacks."""


class FeatureStock:
    """Call `need` for what is wanted, then `extract`; then each stretch has a `location` or a `failure`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.widths: dict[View, int] = {}
        self._needed: dict[tuple[View, Copies], np.ndarray] = {}
        self._shelves: dict[str, dict[bytes, Slot | str]] = {}
        self._locations: dict[tuple[View, Copies], Location] = {}
        self._failures: dict[tuple[View, Copies], dict[int, str]] = {}

    def need(self, views: Iterable[View], stretches: Iterable[Stretch]) -> None:
        for copies, rows in stretches:
            for view in views:
                if (view, copies) not in self._needed:
                    self._needed[view, copies] = np.zeros(len(copies.keys), bool)
                self._needed[view, copies][rows] = True

    def needed(self) -> int:
        """How many extractions are needed: distinct copies of clips, over all feature sets."""
        return len({(shelf, key) for _, _, shelf, keys in self._wanted() for key in keys.values()})

    def missing(self) -> int:
        """How many of those the cache lacks."""
        return sum(len(wanted) for shelves in self._missing().values() for wanted in shelves.values())

    def extract(self) -> None:
        for view, shelves in self._missing().items():
            title = f"Extracting {view.features.label}" + (" frames" if view.frames else "")
            with blaming(view.features.spec.name):
                alone = view.features.component.uses_gpu()
            for task, result in self._session.executor.run(title, self._tasks(view, shelves), alone):
                if isinstance(result, Crash):
                    suspects = f"{task.spec.name} or an augmenter"
                    result = task.failed(f"{suspects} {result.reason} in a batch of {count(len(task.sources), 'clip')}")
                for shelf, entries in result.items():
                    self._shelves[shelf].update(entries)
        self._locate()

    def note_warnings(self) -> None:
        """Those that were given when the needed features were extracted, now or in an earlier run."""
        for view in dict.fromkeys(view for view, _ in self._needed):
            texts = saved_warnings(self._session.store, view.identity.key, partial(self._results_in_use, view))
            self._session.notices.note_warnings(texts)

    def _results_in_use(self, wanted: View) -> set[str]:
        shelves = [(shelf, keys) for view, _, shelf, keys in self._wanted() if view == wanted]
        return {result_name(shelf, key) for shelf, keys in shelves for key in keys.values()}

    def location(self, view: View, copies: Copies) -> Location:
        return self._locations[view, copies]

    def table(self, views: Iterable[View], copies: Copies, groups: np.ndarray | None) -> Table:
        vectors = tuple(self.location(view, copies) for view in views if not view.frames)
        return Table(vectors, next((self.location(view, copies) for view in views if view.frames), None), groups)

    def failure(self, views: Iterable[View], stretches: Iterable[Stretch]) -> str | None:
        """Why some of these features are missing, with the first recording at fault; None if all are there."""
        for copies, rows in stretches:
            for view in views:
                failures = self._failures[view, copies]
                if failures and (row := next((row for row in rows.tolist() if row in failures), None)) is not None:
                    others = f" (and {count(len(failures) - 1, 'other')})" if len(failures) > 1 else ""
                    return f"{failures[row]} on {copies.manifest.name_of(row)}{others}"
        return None

    @property
    def has_failures(self) -> bool:
        return any(self._failures.values())

    def rejected(self, views: Iterable[View], stretches: Iterable[Stretch]) -> dict[Manifest, dict[int, str]]:
        """By row, why a feature set rejects a clip. One that rejects half the clips is itself at fault."""
        rejected: dict[Manifest, dict[int, str]] = defaultdict(dict)
        for view, copies in product(views, {copies: None for copies, _ in stretches}):
            failures = self._failures.get((view, copies), {})
            if failures and len(failures) < self._needed[view, copies].sum() / 2:
                rejected[copies.manifest] |= {row: why for row, why in failures.items() if isinstance(why, Rejection)}
        return rejected

    def usable(self, views: list[View], stretch: Stretch) -> Stretch:
        """Less the clips that `skip_bad_audio` leaves out. Raises `RunError` if any other has no features."""
        copies, rows = stretch
        if self._session.skip_bad_audio:
            rejected = self.rejected(views, [stretch])[copies.manifest]
            leave_out(self._session, copies.manifest, rejected)
            stretch = Stretch(copies, np.setdiff1d(rows, list(rejected)).astype(int))
        if reason := self.failure(views, [stretch]):
            raise RunError(reason)
        return stretch

    def _wanted(self) -> Iterator[tuple[View, Copies, str, dict[int, bytes]]]:
        """Each table's shelf, and the keys of its needed rows."""
        for (view, copies), needed in self._needed.items():
            keys = dict(zip(np.flatnonzero(needed).tolist(), copies.keys[needed].tolist(), strict=True))
            yield view, copies, f"features/{view.key}/{copies.chain_key}", keys

    def _missing(self) -> dict[View, Missing]:
        missing: dict[View, Missing] = defaultdict(lambda: defaultdict(dict))
        for view, copies, shelf, keys in self._wanted():
            if shelf not in self._shelves:
                self._shelves[shelf] = dict(index_shelf(self._session.store, shelf))
            if lacking := {key: (copies, row) for row, key in keys.items() if key not in self._shelves[shelf]}:
                missing[view][shelf].update(lacking)
        return missing

    def _tasks(self, view: View, shelves: Missing) -> Iterator[ExtractTask]:
        links: dict[str, tuple[Link, ...]] = {
            shelf: next(iter(wanted.values()))[0].links for shelf, wanted in shelves.items()
        }
        ordered = sorted(links, key=lambda shelf: [link.key for link in links[shelf]])  # shared steps come together
        groups = math.ceil(len(ordered) / TASK_CHAINS)
        for group in np.array_split(ordered, groups):
            chains = {shelf: links[shelf] for shelf in group.tolist()}
            sources: dict[bytes, Source] = {}
            for shelf in chains:
                for key, (copies, row) in shelves[shelf].items():
                    manifest = copies.manifest
                    if (audio := manifest.audio[row]) not in sources:
                        sources[audio] = Source(manifest.spans[row], audio.decode(), manifest.seconds[row])
                    sources[audio].copies.append(Copy(shelf, key, copies.choices[row]))
            most = min(TASK_CLIPS, math.ceil(len(sources) * groups / (TASKS_PER_WORKER * self._session.executor.jobs)))
            for chunk in _chunks(sources.values(), most):
                yield ExtractTask(
                    self._session.store, view.features.spec, view.identity.inputs, view.frames, chains, chunk
                )

    def _locate(self) -> None:
        found: dict[tuple[View, Copies], dict[int, Slot | str]] = {}
        widths: dict[View, Counter[int]] = defaultdict(Counter)
        for view, copies, shelf, keys in self._wanted():
            entries = found[view, copies] = {row: self._shelves[shelf][key] for row, key in keys.items()}
            widths[view].update(entry.width for entry in entries.values() if isinstance(entry, Slot))
        for (view, copies), entries in found.items():
            usual = self.widths[view] = max(widths[view], key=widths[view].__getitem__, default=0)
            slots: list[Slot | None] = [None] * len(copies.keys)
            failures = self._failures[view, copies] = {}
            for row, entry in entries.items():
                if isinstance(entry, str):
                    failures[row] = entry
                elif entry.width != usual:
                    name = view.features.spec.name
                    failures[row] = Rejection(f"{name} returned {entry.width} values, not its usual {usual},")
                else:
                    slots[row] = entry
            self._locations[view, copies] = Location.of(slots)


def leave_out(session: Session, manifest: Manifest, rejected: dict[int, str]) -> None:
    for row, reason in sorted(rejected.items()):
        utterance = manifest.clips["utterance"][row]
        session.notices.leave_out(manifest.name, utterance, f"has no features: {reason.rstrip(',')}")


def _chunks(sources: Iterable[Source], most_clips: int) -> Iterator[list[Source]]:
    chunk: list[Source] = []
    seconds = 0.0
    for source in sources:
        chunk.append(source)
        seconds += source.seconds * len(source.copies)
        if len(chunk) >= most_clips or seconds >= TASK_SECONDS:
            yield chunk
            chunk, seconds = [], 0.0
    if chunk:
        yield chunk
