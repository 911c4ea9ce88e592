"""Check everything that a benchmark needs, and lay out its cells. Nothing is extracted or fitted here."""

from collections.abc import Iterator
from dataclasses import dataclass

from serbench.benchmark.model import Benchmark, Experiment
from serbench.corpus.datasets import Dataset, Datasets
from serbench.corpus.manifest import Manifest
from serbench.errors import InputError, blaming
from serbench.planning.copies import CopyPlanner
from serbench.planning.folds import draw_folds, whole_fold
from serbench.planning.grid import Cell, Fit, Grid, Trial
from serbench.planning.overlap import refuse_overlap
from serbench.planning.pools import Rejected, check_emotions, make_pool
from serbench.planning.unheard import check_unheard
from serbench.session import Session

MOST_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Plan:
    benchmark: Benchmark
    manifests: list[Manifest]
    trials: list[Trial]
    cells: list[Cell]
    fits: list[Fit]


def make_plan(session: Session, benchmark: Benchmark, rejected: Rejected | None = None) -> Plan:
    """Raises `InputError` with every problem found so far, those of the benchmark file included."""
    for problem in benchmark.registry.installed_problems:
        session.notices.note(problem)
    # Before any audio is read, the cells that there must at least be; then those that there are.
    _check_size(session, sum(own.cells_per_corpus * len(own.splits) for own in benchmark.experiments))
    datasets = Datasets(session, benchmark.registry)
    copies = CopyPlanner(session, benchmark.seed)
    trials: list[Trial] = []
    unsound: set[Experiment] = set()
    for experiment in benchmark.experiments:
        found = list(_datasets(session, datasets, experiment))
        # An experiment whose optional corpora are all absent is skipped whole, and may lack what else it needs.
        skipped = not found and all(choice.component.optional for choice in experiment.corpora)
        if not skipped and not _components_can_run(session, experiment):
            unsound.add(experiment)
        if found:
            trials += _trials(session, experiment, found, benchmark.seed, rejected or {})
    grid = Grid(session, copies, benchmark.seed)
    _check_size(session, sum(trial.cell_count for trial in trials))
    for trial in trials:
        if trial.experiment not in unsound:
            with session.problems.gathering(f"experiment {trial.experiment.name}"):
                grid.add(trial)
                check_unheard(copies, trial)
    session.problems.refuse_if_any()
    if not trials:
        reasons = (entry.reason for entry in session.notices.left_out if not entry.item)
        raise InputError("there is nothing to run: the corpora are optional, and too few are present.", *reasons)
    manifests = list(dict.fromkeys(manifest for trial in trials for manifest in trial.pool.manifests))
    return Plan(benchmark, manifests, trials, grid.cells, list(grid.fits.values()))


def _check_size(session: Session, cells: int) -> None:
    if cells > MOST_CELLS:
        session.problems.add(
            f"the benchmark has {cells:,} cells or more, and the limit is {MOST_CELLS:,}. Run it in parts."
        )
        session.problems.refuse_if_any()


def plan_whole_fit(session: Session, benchmark: Benchmark, rejected: Rejected) -> Fit:
    """For a benchmark of one combination: its fit on all the clips of all its corpora."""
    session.problems.refuse_if_any()
    (experiment,), datasets = benchmark.experiments, Datasets(session, benchmark.registry)
    found = [datasets.require(choice.component).unless_empty() for choice in experiment.corpora]
    _components_can_run(session, experiment)
    session.problems.refuse_if_any()
    grid = Grid(session, CopyPlanner(session, benchmark.seed), benchmark.seed)
    fit = grid.whole_fit(experiment, whole_fold(make_pool(experiment, found, session, rejected)))
    session.problems.refuse_if_any()
    return fit


def _datasets(session: Session, datasets: Datasets, experiment: Experiment) -> Iterator[Dataset]:
    for choice in experiment.corpora:
        with session.problems.gathering(experiment.where[choice]):
            if dataset := datasets.get(choice.component):
                yield dataset.unless_empty()


def _components_can_run(session: Session, experiment: Experiment) -> bool:
    passed = 0
    for choice, where in experiment.components.items():
        with session.problems.gathering(where), blaming(choice.spec.name):
            choice.component.check()
            session.identities.unprobed(choice)
            passed += 1
    return passed == len(experiment.components)


def _trials(
    session: Session, experiment: Experiment, datasets: list[Dataset], seed: int, rejected: Rejected
) -> Iterator[Trial]:
    whole = len(datasets) == len(experiment.corpora)
    with session.problems.gathering():
        check_emotions(experiment, datasets, session.notices, whole)
    for split in experiment.splits:
        if split.component.across_corpora and len(datasets) == 1 and not whole:
            session.notices.note(
                f"{experiment.name}: {split.label} is skipped, since only one of its corpora is present."
            )
            continue
        for members in [datasets] if split.component.across_corpora else [[dataset] for dataset in datasets]:
            with session.problems.gathering(experiment.where[split]):
                pool = make_pool(experiment, members, session, rejected)
                refuse_overlap(pool)
                yield Trial(experiment, split, pool, draw_folds(pool, split, seed, session.notices))
