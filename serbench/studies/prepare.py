"""Gathering all that planning needs: corpora, checked components, draws and probes. Nothing is extracted or fitted."""

from collections.abc import Iterator, Sequence
from itertools import product

from serbench.benchmark.definition import Benchmark
from serbench.benchmark.entries import Entry
from serbench.benchmark.experiment import Experiment
from serbench.components.configured import Configured
from serbench.components.corpus import Corpus
from serbench.corpus.copies.grouping import recording_numbers
from serbench.corpus.dataset import Dataset
from serbench.corpus.datasets import Datasets
from serbench.errors import InputError, blaming
from serbench.execution.session import Session
from serbench.features.draws import Draws
from serbench.fitting.imported import AnswersByClip, Level, imported_answers
from serbench.fitting.learners import check_entry, learner_of
from serbench.fitting.systems import check_trained_on
from serbench.planning.clips import LabelledClips, label_clips, members_of
from serbench.planning.cross_validation import CrossValidation, cross_validation
from serbench.planning.folds import whole_fold
from serbench.planning.grid import Cell, Fit, Grid
from serbench.planning.label_checks import check_labels, check_targets
from serbench.planning.noise_audit import refuse_heard_noise
from serbench.planning.plan import Plan
from serbench.studies.rejections import Rejected

MOST_CELLS = 100_000


def prepare_plan(session: Session, benchmark: Benchmark, rejected: Rejected | None = None) -> Plan:
    """Raises `InputError` with every problem found so far, those of the benchmark file included."""
    for problem in session.registry.plugins.installed_problems:
        session.notices.note(problem)
    # The cells that there must at least be: before any audio is read, and before folds are drawn. Then those there are.
    _check_size(session, sum(each.cells_per_corpus * len(each.split) for each in benchmark.experiments))
    datasets = Datasets(session)
    validations: list[CrossValidation] = []
    answers: dict[Entry, dict[Level, AnswersByClip]] = {}
    for experiment in benchmark.experiments:
        found = list(_datasets(session, datasets, experiment, experiment.corpora))
        if not found and all(corpus.component.optional for corpus in experiment.corpora):
            continue  # it is skipped whole, and may lack what else it needs
        least_pairs = sum(1 if split.component.across_corpora else len(found) for split in experiment.split)
        _check_size(session, sum(each.cell_count for each in validations) + least_pairs * experiment.cells_per_corpus)
        can_run = _components_can_run(session, experiment)
        extra = list(_datasets(session, datasets, experiment, experiment.also_train_on))
        drawn = list(_validations(session, experiment, found, extra, benchmark.seeds, rejected or {}))
        if can_run and drawn and _import_answers(session, experiment, found, answers):
            validations += drawn
    _check_size(session, sum(validation.cell_count for validation in validations))

    draws = {seed: Draws(session, seed) for seed in benchmark.seeds}
    grid = Grid({seed: each.drawn for seed, each in draws.items()})
    cells: list[Cell] = []
    for validation in validations:
        experiment, clips = validation.experiment, validation.clips
        with session.problems.gathering(f"experiment {experiment.name}"):
            learners = {
                entry: learner_of(session, experiment, entry, clips, benchmark.seeds[0], answers.get(entry))
                for entry in experiment.entries
            }
            for each in draws.values():
                each.draw(clips.manifests, experiment.chains)
                refuse_heard_noise(validation, each.drawn)
            cells += grid.cells(validation, learners)
    session.problems.refuse_if_any()
    if not validations:
        reasons = (entry.reason for entry in session.notices.left_out if not entry.item)
        raise InputError("there is nothing to run: the corpora are optional, and too few are present.", *reasons)
    _note_uncovered(session, validations, cells)
    return Plan(benchmark, validations, cells, list(grid.fits.values()))


def prepare_whole_fit(session: Session, benchmark: Benchmark, rejected: Rejected) -> Fit:
    """For a benchmark of one combination: its fit on all the clips of all its corpora."""
    session.problems.refuse_if_any()
    (experiment,) = benchmark.experiments
    (entry,), (conditions,), (share,) = experiment.entries, experiment.train, experiment.train_share
    seed = benchmark.seeds[0]
    datasets = Datasets(session)
    found = [datasets.require(corpus.component).unless_empty() for corpus in experiment.corpora]
    extra = list(_datasets(session, datasets, experiment, experiment.also_train_on))
    _components_can_run(session, experiment)
    session.problems.refuse_if_any()
    check_targets(experiment, [*found, *extra])
    clips = _labelled(session, experiment, found, extra, rejected)
    draws = Draws(session, seed)
    draws.draw(clips.manifests, experiment.chains)
    learner = learner_of(session, experiment, entry, clips, seed)
    session.problems.refuse_if_any()
    return Grid({seed: draws.drawn}).fit(learner, whole_fold(clips, seed, share), conditions)


def _check_size(session: Session, cells: int) -> None:
    if cells > MOST_CELLS:
        session.problems.add(
            f"the benchmark has {cells:,} cells or more, and the limit is {MOST_CELLS:,}. Run it in parts."
        )
        session.problems.refuse_if_any()


def _datasets(
    session: Session, datasets: Datasets, experiment: Experiment, corpora: Sequence[Configured[Corpus]]
) -> Iterator[Dataset]:
    for corpus in corpora:
        with session.problems.gathering(experiment.where[corpus]):
            if dataset := datasets.get(corpus.component):
                yield dataset.unless_empty()


def _components_can_run(session: Session, experiment: Experiment) -> bool:
    """This is where a component may download its weights."""
    sound = set()
    for configured, where in experiment.components.items():
        with session.problems.gathering(where), blaming(configured.spec.name):
            configured.component.check()
            session.identities.unprobed(configured)
            sound.add(configured)
    suited = 0
    for entry in experiment.entries:
        with session.problems.gathering(experiment.where[entry.learner]):
            if entry.learner in sound:
                check_trained_on(session, entry, experiment)
                check_entry(session.registry, entry, experiment.target)
                suited += 1
    return len(sound) == len(experiment.components) and suited == len(experiment.entries)


def _import_answers(
    session: Session, experiment: Experiment, datasets: list[Dataset], answers: dict[Entry, dict[Level, AnswersByClip]]
) -> bool:
    """Add those of the experiment's entries that import them. False after a fault."""
    importing = [entry for entry in experiment.systems if entry.is_imported]
    manifests = list(dict.fromkeys(members_of(datasets)))
    for entry in importing:
        with session.problems.gathering(experiment.where[entry.learner]):
            answers[entry] = imported_answers(session, experiment, entry, manifests)
    return all(entry in answers for entry in importing)


def _note_uncovered(session: Session, validations: list[CrossValidation], cells: list[Cell]) -> None:
    """Imported predictions fill only the corpora and conditions that they cover."""
    keys = ("experiment", "system", "test_corpus")
    covered = {tuple(cell.columns[key] for key in keys) for cell in cells if cell.columns["unaudited"]}
    for validation in validations:
        experiment = validation.experiment
        for entry, (_, corpus) in product(experiment.systems, validation.pairs):
            if entry.is_imported and (experiment.name, entry.name, corpus) not in covered:
                session.notices.note(f"{experiment.name}: {entry.name} has no predictions for {corpus}.")
    if not cells:
        raise InputError("there is nothing to score: no prediction is for a clip that is tested.")


def _validations(
    session: Session,
    experiment: Experiment,
    datasets: list[Dataset],
    extra: list[Dataset],
    seeds: Sequence[int],
    rejected: Rejected,
) -> Iterator[CrossValidation]:
    if not datasets:
        return
    try:
        check_targets(experiment, [*datasets, *extra])
    except InputError as error:
        for problem in error.problems:
            session.problems.add(problem)
        return
    all_present = len(datasets) == len(experiment.corpora)
    with session.problems.gathering():
        for note in check_labels(experiment, [*datasets, *extra], all_present):
            session.notices.note(note)
    for split in experiment.split:
        is_across = split.component.across_corpora
        if is_across and len(datasets) == 1 and not all_present:
            session.notices.note(
                f"{experiment.name}: {split.label} is skipped, since only one of its corpora is present."
            )
            continue
        for together in [datasets] if is_across else [[dataset] for dataset in datasets]:
            with session.problems.gathering(experiment.where[split]):
                clips = _labelled(session, experiment, together, extra, rejected)
                validation = cross_validation(experiment, split, clips, seeds)
                session.notices.add(validation.notices)
                yield validation


def _labelled(
    session: Session, experiment: Experiment, tested: Sequence[Dataset], extra: Sequence[Dataset], rejected: Rejected
) -> LabelledClips:
    datasets = [*tested, *extra]
    recordings = recording_numbers(session, members_of(datasets)) if len(datasets) > 1 else datasets[0].recordings
    clips = label_clips(experiment, datasets, len(extra), recordings, rejected.get(experiment.name, ()))
    session.notices.add(clips.notices)
    return clips
