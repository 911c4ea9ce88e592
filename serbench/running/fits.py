"""Which fits still owe predictions, and running them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from serbench.cache.outcomes import read_outcomes
from serbench.cache.warned import saved_warnings
from serbench.components.classifier import Cost
from serbench.planning.copies import Block, Copies
from serbench.planning.grid import Fit, View
from serbench.planning.pools import Pool
from serbench.running.costs import cost_fault, fit_cost
from serbench.running.features import FeatureStock
from serbench.session import Session
from serbench.work.executor import Crash
from serbench.work.fitting import FitOrder, FitTask
from serbench.work.tables import Rows

TASKS_PER_WORKER = 16
TASK_SECONDS = 2

Owed = dict[Fit, dict[str, Block]]
"""For each fit, the test sets that the cache has no predictions for."""

Reasons = dict[tuple[str, str], str]
"""Why a fit has no predictions for a test set, by their keys."""


def owed_predictions(session: Session, fits: list[Fit]) -> Owed:
    owed = {}
    for fit in fits:
        cached = read_outcomes(session.store, fit.key)
        if tests := {key: block for key, block in fit.tests.items() if key not in cached}:
            owed[fit] = tests
    return owed


def stock_for(session: Session, owed: Owed) -> FeatureStock:
    """The features that these fits need."""
    stock = FeatureStock(session)
    blocks = {(fit.learner.views, block): None for fit, tests in owed.items() for block in (fit.train, *tests.values())}
    for views, block in blocks:
        stock.need(views, block.needed)
    return stock


def run_fits(session: Session, owed: Owed, stock: FeatureStock, seed: int) -> Reasons:
    """Store the predictions of every fit whose features are whole. Returns the reasons for the others."""

    @cache
    def lacks(views: tuple[View, ...], block: Block) -> str | None:
        return stock.failure(views, block.needed)

    reasons: Reasons = {}
    ready: Owed = defaultdict(dict)
    for fit, tests in owed.items():
        untrainable = lacks(fit.learner.views, fit.train)
        for key, block in tests.items():
            if reason := untrainable or lacks(fit.learner.views, block):
                reasons[fit.key, key] = reason
            else:
                ready[fit][key] = block

    fits = {fit.key: fit for fit in ready}
    for fit in {fit.learner: fit for fit in ready}.values():
        if fault := cost_fault(fit, _width(stock, fit)):
            session.notices.note(fault)
    tasks = (fit_task(session, stock, seed, group) for group in _groups(ready, stock, session.executor.jobs))
    for task, result in session.executor.run("Fitting", tasks):
        failures = task.failed(f"{task.spec.name} {result.reason}") if isinstance(result, Crash) else result
        for (fit_key, key), failure in failures.items():
            where = "" if failure.row is None else f" on {fits[fit_key].tests[key].name_of(failure.row)}"
            reasons[fit_key, key] = failure.reason + where
    return reasons


def note_warnings(session: Session, fits: list[Fit]) -> None:
    """Those that were given when these fits and their features were made, now or in an earlier run."""
    stock_for(session, {fit: fit.tests for fit in fits}).note_warnings()
    for classifier in dict.fromkeys(fit.learner.identity.key for fit in fits):
        session.notices.note_warnings(saved_warnings(session.store, classifier, lambda: {fit.key for fit in fits}))


def _groups(ready: Owed, stock: FeatureStock, jobs: int) -> Iterator[Owed]:
    """Folds of one learner and training set go together, since they read the same features."""
    alike: dict[tuple[str, tuple[Copies, ...]], list[Fit]] = defaultdict(list)
    for fit in ready:
        alike[fit.learner.key, tuple(copies for copies, _ in fit.train.stretches)].append(fit)
    seconds = {key: _cost(stock, fits[0]).seconds for key, fits in alike.items()}
    per_task = min(
        sum(seconds[key] * len(fits) for key, fits in alike.items()) / (TASKS_PER_WORKER * jobs), TASK_SECONDS
    )
    for key, fits in alike.items():
        size = math.ceil(per_task / seconds[key])
        for start in range(0, len(fits), size):
            yield {fit: ready[fit] for fit in fits[start : start + size]}


def _cost(stock: FeatureStock, fit: Fit) -> Cost:
    return fit_cost(fit, _width(stock, fit))


def _width(stock: FeatureStock, fit: Fit) -> int:
    return sum(stock.widths[view] for view in fit.learner.views if not view.frames)


def fit_task(session: Session, stock: FeatureStock, seed: int, group: Owed) -> FitTask:
    """For fits of one learner."""
    learner = next(iter(group)).learner
    numbers: dict[tuple[Copies, Pool | None], int] = {}

    def rows(block: Block) -> Rows:
        pool = block.side.pool if block.side.pool.groups else None  # normalised tables are a pool's own
        return tuple((numbers.setdefault((copies, pool), len(numbers)), own) for copies, own in block.stretches)

    orders = [
        FitOrder(fit.key, rows(fit.train), fit.targets, {key: rows(block) for key, block in tests.items()})
        for fit, tests in group.items()
    ]
    tables = {
        number: stock.table(learner.views, copies, pool.groups[copies.manifest] if pool else None)
        for (copies, pool), number in numbers.items()
    }
    seconds, sizes = zip(*(_cost(stock, fit) for fit in group), strict=True)
    spec, inputs = learner.classifier.spec, learner.identity.inputs
    return FitTask(session.store, spec, inputs, seed, learner.keep_scores, tables, orders, sum(seconds), max(sizes))
