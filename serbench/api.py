"""The Python API. Each command is one of these functions, plus printing."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from serbench.benchmark.conditions import conditions_named
from serbench.benchmark.load import data_folder, inline_choice, load_benchmark, parse_benchmark, standalone_registry
from serbench.benchmark.model import Condition
from serbench.cache import upkeep
from serbench.cache.store import Store
from serbench.cache.upkeep import CacheUsage
from serbench.catalogue import catalogue
from serbench.components.augmenter import Role
from serbench.components.corpus import About, Corpus
from serbench.components.features import FeatureSet
from serbench.corpus.datasets import Datasets
from serbench.corpus.fetching import about_source, download
from serbench.corpus.files import find_audio
from serbench.corpus.inspection import Inspection, inspection
from serbench.errors import InputError, Problems, RunError, blaming
from serbench.models.choosing import benchmark_source, choose_combination
from serbench.models.file import ModelFile
from serbench.models.predicting import predict_files
from serbench.models.training import train_model
from serbench.notices import Notices
from serbench.options import unknown
from serbench.planning.plan import make_plan
from serbench.reporting.write import write_report
from serbench.results.columns import RECORD
from serbench.results.differences import differences
from serbench.results.folder import check_out, filling, make_folder
from serbench.results.results import Results
from serbench.results.tables import check_new_file, check_table_path, new_file, write_table
from serbench.running.listening import write_copies
from serbench.running.run import Stopwatch, run_plan
from serbench.running.table import feature_table
from serbench.running.workload import Workload, workload
from serbench.session import open_session
from serbench.work.executor import Executor, Progress, no_progress

PathLike = str | Path


def run(
    path: PathLike,
    *,
    data: PathLike | None = None,
    out: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    only: str | Iterable[str] = (),
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run a benchmark file and write its run folder.

    Raises `InputError` if the input is refused. Failed cells do not raise: see `Results.ok` and the `status` column.
    """
    watch, problems = Stopwatch(), Problems()
    benchmark = load_benchmark(Path(path), _path(data), _names(only), problems)
    if target := _path(out):
        with problems.gathering():
            check_out(target)
    with open_session(problems, _path(cache), jobs, progress, benchmark.skip_bad_audio, scheduler) as session:
        with watch.timing("planning"):
            planned = make_plan(session, benchmark)
        folder = make_folder(target, Path(path).stem, watch.started)
        with filling(folder, keep_empty=bool(target)) as scratch:
            results = run_plan(session, planned, scratch, watch)
    results.folder = folder.absolute()  # where its files have moved
    return results


def plan(
    path: PathLike,
    *,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    only: str | Iterable[str] = (),
    progress: Progress | None = None,
) -> Workload:
    """Check a benchmark file and its data as `run` does, and return the work that a run would do."""
    problems = Problems()
    benchmark = load_benchmark(Path(path), _path(data), _names(only), problems)
    with open_session(problems, _path(cache), jobs, progress, benchmark.skip_bad_audio) as session:
        return workload(session, make_plan(session, benchmark))


def extract(
    corpus: str | dict[str, Any],
    features: str | dict[str, Any],
    *,
    out: PathLike | None = None,
    data: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    skip_bad_audio: bool = False,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A corpus's features, indexed by `utterance`, and written to `out` (.parquet or .csv) if that is given.

    The table's `attrs` hold `corpus`, `synthetic`, `left_out` and `notes`.
    """
    problems = Problems()
    registry = standalone_registry(_path(data), map(Path, plugins), problems)
    if target := _path(out):
        with problems.gathering():
            check_table_path(target)
    with open_session(problems, _path(cache), jobs, progress, skip_bad_audio) as session:
        with problems.gathering():
            feature_set = inline_choice(registry, FeatureSet, features)
            with blaming(feature_set.spec.name):
                feature_set.component.check()
        with problems.gathering():
            dataset = (
                Datasets(session, registry).require(inline_choice(registry, Corpus, corpus).component).unless_empty()
            )
        problems.refuse_if_any()
        table = feature_table(session, dataset, feature_set)
    table.attrs = {"corpus": dataset.name, "synthetic": dataset.synthetic, **session.notices.as_record()}
    if target:
        write_table(table, target)
    return table


def report(
    run: PathLike, *, out: PathLike | None = None, jobs: int | None = None, progress: Progress | None = None
) -> Results:
    """Write report.html, tables/ and figures/ again from a run folder alone: there, or in a new or empty `out`."""
    results = Results(run)
    if target := _path(out):
        check_out(target)
    with Executor(jobs, progress, Notices()) as executor:
        try:
            write_report(results, target or results.folder, executor, store=None)
        except OSError as error:
            raise RunError(
                f"cannot write the report in {target or run}: {error.strerror}. Name a folder with --out."
            ) from None
    return results


def compare(first: PathLike, second: PathLike, *, out: PathLike | None = None) -> pd.DataFrame:
    """Paired differences in UAR between two runs, the second less the first, written to `out` if that is given."""
    if target := _path(out):
        check_table_path(target)
    table = differences(Results(first), Results(second))
    if target:
        write_table(table.set_index("experiment"), target)
    return table


def train(
    run: PathLike,
    *,
    out: PathLike,
    experiment: str | None = None,
    corpus: str | None = None,
    features: str | None = None,
    classifier: str | None = None,
    train: str | None = None,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Fit a run's leader on all its data, and save it. Names as in scores.csv narrow the choice.

    Returns the model's description. Like a run, it imports the plugin files that the run's benchmark named.
    """
    results, problems, target = Results(run), Problems(), Path(out).expanduser()
    check_new_file(target)
    wanted = {
        "experiment": experiment,
        "corpus": corpus,
        "features": features,
        "classifier": classifier,
        "train": train,
    }
    combination = choose_combination(results, wanted)
    source = benchmark_source(results.record, combination)
    benchmark = parse_benchmark(source, results.folder / RECORD, _path(data), (), problems)
    with open_session(problems, _path(cache), jobs, progress, benchmark.skip_bad_audio) as session:
        content = train_model(session, benchmark, combination, results.record)
    with new_file(target) as partial:
        partial.write_bytes(content)
    return ModelFile.open(target).about | session.notices.as_record()


def predict(
    model: PathLike,
    audio: PathLike | Iterable[PathLike],
    *,
    out: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    trust: Iterable[str] = (),
    data: PathLike | None = None,
    skip_bad_audio: bool = False,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Label recordings, or folders of them: a row each, with `file`, `predicted` and a score per emotion.

    `trust` names packages, such as xgboost, whose objects the model may hold. `attrs` has `left_out` and `notes`.
    """
    file, problems = ModelFile.open(Path(model).expanduser()), Problems()
    registry = standalone_registry(
        data_folder(_path(data), Path(file.about.get("data", "data"))), map(Path, plugins), problems
    )
    if target := _path(out):
        with problems.gathering():
            check_table_path(target)
    with open_session(problems, _path(cache), jobs, progress, skip_bad_audio) as session:
        table = predict_files(session, registry, file, _paths(audio), _names(trust))
    table.attrs = session.notices.as_record()
    if target:
        write_table(table.set_index("file"), target)
    return table


def inspect(
    corpus: str | dict[str, Any],
    *,
    data: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Inspection:
    """Summarise and audit a corpus. Unusable recordings are reported, not refused."""
    problems = Problems()
    registry = standalone_registry(_path(data), map(Path, plugins), problems)
    with open_session(problems, _path(cache), jobs, progress, skip_bad_audio=True) as session:
        with problems.gathering():
            dataset = Datasets(session, registry).require(inline_choice(registry, Corpus, corpus).component)
        problems.refuse_if_any()
    return inspection(dataset, session.notices)


def fetch(
    name: str,
    *,
    data: PathLike | None = None,
    url: str | None = None,
    plugins: Iterable[PathLike] = (),
    announce: Callable[[About], None] | None = None,
    progress: Progress | None = None,
) -> Path:
    """Download an open corpus into the data folder, unless it is there, and return its folder.

    `url` names a mirror of the same archive. `announce` is given the corpus's facts before the download starts.
    """
    problems = Problems()
    registry = standalone_registry(_path(data), map(Path, plugins), problems)
    problems.refuse_if_any()
    about, target = about_source(registry, name), registry.data / name
    if about.download is None:
        licence = f" Licence: {about.licence}." if about.licence else ""
        raise InputError(f"{name} cannot be downloaded from here. Its place is {target}. {about.remedy}{licence}")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        if not find_audio(target):
            raise InputError(f"{target} exists, and holds no audio. Move it away, or name another folder with --data.")
        return target
    if announce:
        announce(about)
    download(replace(about.download, url=url or about.download.url), target, progress or no_progress)
    return target


def augment(
    path: PathLike,
    condition: str,
    audio: PathLike | Iterable[PathLike],
    *,
    out: PathLike,
    role: Role = "test",
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Write recordings, or folders of them, under a condition of a benchmark file: a WAV file per SNR level.

    Returns a row per file written. The table's `attrs` hold `left_out` and `notes`.
    """
    problems = Problems()
    benchmark = load_benchmark(Path(path), _path(data), None, problems)
    conditions: list[Condition] = []
    with problems.gathering():
        conditions = conditions_named(condition, benchmark.conditions)
    if role not in get_args(Role):
        problems.add(unknown("role", role, get_args(Role)))
    with open_session(problems, _path(cache), jobs, progress, benchmark.skip_bad_audio) as session:
        written = write_copies(session, conditions, _paths(audio), Path(out).expanduser(), benchmark.seed, role)
    written.attrs = session.notices.as_record()
    return written


def cache_usage(cache: PathLike | None = None, *, clear: bool = False) -> CacheUsage:
    """The cache's place and size. With `clear`, it is then emptied."""
    store = Store.at(_path(cache))
    used = upkeep.usage(store)
    if clear:
        upkeep.clear(store)
    return used


def list_components(plugins: Iterable[PathLike] = ()) -> pd.DataFrame:
    """A row per component: its `kind`, `name`, `summary` and `options`. `attrs["notes"]` names any broken plugin."""
    problems = Problems()
    registry = standalone_registry(None, map(Path, plugins), problems)
    problems.refuse_if_any()
    table = pd.DataFrame(catalogue(registry))
    table.attrs = {"notes": registry.installed_problems}
    return table


def init(path: PathLike = "benchmarks.yaml") -> Path:
    """Write a starter benchmark file, unless there is one."""
    file = Path(path, "benchmarks.yaml") if Path(path).is_dir() else Path(path)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(files("serbench").joinpath("starter.yaml").read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}. Give another name: serbench init NAME.yaml") from None
    return file


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def _paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | Path) else paths)]


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
