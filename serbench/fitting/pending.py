"""Which fits lack predictions in the cache, and running them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from serbench.components.base import nested
from serbench.components.learning import Cost
from serbench.errors import blaming
from serbench.execution.cache.warnings import saved_warnings
from serbench.execution.executor import Crash, Deferred
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.features.reading import FeatureTable, Rows
from serbench.fitting.costs import cost_fault, fit_cost
from serbench.fitting.job import Failures, FitJob, FoldRows, LabelledRows
from serbench.fitting.kept import is_kept
from serbench.fitting.outcomes import read_outcomes
from serbench.planning.augmented import AugmentedCorpus, Stack
from serbench.planning.clips import LabelledClips
from serbench.planning.grid import Fit
from serbench.planning.learners import Extractor, Learner

JOBS_PER_WORKER = 16
JOB_SECONDS = 2

Pending = dict[Fit, dict[str, Stack]]
"""For each fit, the test sets that the cache has no predictions for."""

Reasons = dict[tuple[str, str], str]
"""Why a fit has no predictions for a test set, by their keys."""


def pending_predictions(session: Session, fits: list[Fit]) -> Pending:
    pending = {}
    for fit in fits:
        cached = read_outcomes(session.store, fit.key)
        if tests := {key: stack for key, stack in fit.tests.items() if key not in cached}:
            pending[fit] = tests
    return pending


def features_for(session: Session, pending: Pending) -> FeatureStore:
    """The features that these fits need."""
    needs: dict[tuple[tuple[Extractor, ...], Stack], None] = {}
    for fit, tests in pending.items():
        needs |= dict.fromkeys((fit.learner.extractors, stack) for stack in (*fit.learnt_from, *tests.values()))
    features = FeatureStore(session)
    for extractors, stack in needs:
        features.need(extractors, stack.needed)
    return features


def run_fits(session: Session, pending: Pending, features: FeatureStore) -> Reasons:
    """Store the predictions of every fit whose features are whole. Returns the reasons for the others."""
    ready, reasons = _ready(pending, features)
    for fit in {fit.learner.key: fit for fit in ready}.values():
        if fault := cost_fault(fit, features.widths.__getitem__):
            session.notices.note(fault)
    fits = {fit.key: fit for fit in ready}
    for job, result in _run(session, features, ready):
        failures = job.failed(f"{job.spec.name} {result.reason}") if isinstance(result, Crash) else result
        for (fit_key, key), failure in failures.items():
            where = "" if failure.row is None else f" on {fits[fit_key].tests[key].name_of(failure.row)}"
            reasons[fit_key, key] = failure.reason + where
    return reasons


def _run(session: Session, features: FeatureStore, ready: Pending) -> Iterator[tuple[FitJob, Failures | Crash]]:
    """Fits on a GPU take turns in one worker."""
    on_gpu = {learner: uses_gpu(learner) for learner in {fit.learner for fit in ready}}
    for alone in (False, True):
        fits = {fit: tests for fit, tests in ready.items() if on_gpu[fit.learner] == alone}
        groups = _groups(fits, features, session.executor.worker_count)
        jobs = (Deferred(_seconds(features, group), partial(fit_job, session, features, group)) for group in groups)
        yield from session.executor.run("Fitting", jobs, alone)


def uses_gpu(learner: Learner) -> bool:
    with blaming(learner.configured.spec.name):
        return not learner.interpreter and any(inner.uses_gpu() for inner in nested(learner.configured.component))


def to_train(session: Session, pending: Pending) -> list[Fit]:
    """Those that have to be fitted, and not only asked about a new test set."""
    return [fit for fit in pending if not is_kept(session.store, fit.key)]


def note_warnings(session: Session, fits: list[Fit]) -> None:
    """Those that were given when these fits and their features were made, now or in an earlier run."""
    features_for(session, {fit: fit.tests for fit in fits}).note_warnings()
    for classifier in dict.fromkeys(fit.learner.identity.key for fit in fits):
        session.notices.note_warnings(saved_warnings(session.store, classifier, lambda: {fit.key for fit in fits}))


def _ready(pending: Pending, features: FeatureStore) -> tuple[Pending, Reasons]:
    @cache
    def failure(extractors: tuple[Extractor, ...], stack: Stack) -> str | None:
        return features.failure(extractors, stack.needed)

    ready: Pending = defaultdict(dict)
    reasons: Reasons = {}
    for fit, tests in pending.items():
        untrainable = next(filter(None, (failure(fit.learner.extractors, stack) for stack in fit.learnt_from)), None)
        for key, stack in tests.items():
            if reason := untrainable or failure(fit.learner.extractors, stack):
                reasons[fit.key, key] = reason
            else:
                ready[fit][key] = stack
    return ready, reasons


def _groups(ready: Pending, features: FeatureStore, workers: int) -> Iterator[Pending]:
    """Folds of one learner and training set go together, since they read the same features."""
    alike = defaultdict(list)
    for fit in ready:
        alike[fit.learner.key, tuple(corpus for stack in fit.learnt_from for corpus in stack.corpora)].append(fit)
    seconds_each = {key: _cost(features, fits[0]).seconds for key, fits in alike.items()}
    total = sum(seconds_each[key] * len(fits) for key, fits in alike.items())
    job_seconds = min(total / (JOBS_PER_WORKER * workers), JOB_SECONDS)
    for key, fits in alike.items():
        size = math.ceil(job_seconds / seconds_each[key])
        for start in range(0, len(fits), size):
            yield {fit: ready[fit] for fit in fits[start : start + size]}


def _cost(features: FeatureStore, fit: Fit) -> Cost:
    return fit_cost(fit, features.widths.__getitem__)


def _seconds(features: FeatureStore, group: Pending) -> float:
    return sum(_cost(features, fit).seconds for fit in group)


def fit_job(session: Session, features: FeatureStore, group: Pending) -> FitJob:
    """For fits of one learner."""
    first = next(iter(group))
    learner = first.learner
    tables = _Tables(features, learner)
    folds = [tables.fold_rows(fit, tests) for fit, tests in group.items()]
    return FitJob(
        session.store,
        learner.configured.spec,
        learner.configured.label,
        learner.identity.inputs,
        learner.seed,
        first.fold.train.clips.task.kind,
        learner.metric,
        learner.keep_scores,
        learner.interpreter,
        dict(enumerate(tables.tables)),
        folds,
        weight=_seconds(features, group),
        memory=max(_cost(features, fit).bytes for fit in group),
    )


class _Tables:
    """Numbers the feature tables that a job reads."""

    def __init__(self, features: FeatureStore, learner: Learner) -> None:
        self.tables: list[FeatureTable] = []
        self._features = features
        self._learner = learner
        self._number = cache(self._add)

    def fold_rows(self, fit: Fit, tests: dict[str, Stack]) -> FoldRows:
        train = LabelledRows(self._rows(fit.train), fit.fold.train.labels) if fit.train else None
        dev = LabelledRows(self._rows(fit.dev), fit.fold.dev.labels) if fit.dev and fit.fold.dev else None
        tested = {key: self._rows(stack) for key, stack in tests.items()}
        return FoldRows(fit.key, fit.fold.number, fit.names, train, dev, tested)

    def _rows(self, stack: Stack) -> Rows:
        clips = stack.subset.clips
        normalised_over = clips if clips.normalising_groups and not self._learner.is_whole_system else None
        return tuple((self._number(corpus, normalised_over), rows) for corpus, rows in stack.parts)

    def _add(self, corpus: AugmentedCorpus, normalised_over: LabelledClips | None) -> int:
        groups = normalised_over.normalising_groups[corpus.manifest] if normalised_over else None
        self.tables.append(self._features.table(self._learner.feed, corpus, groups))
        return len(self.tables) - 1
