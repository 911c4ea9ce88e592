"""Running benchmarks, and reading their results."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from serbench.api.arguments import (
    Names,
    PathLike,
    as_benchmark,
    as_names,
    as_path,
)
from serbench.api.checking import checked
from serbench.benchmark.load import load_benchmark
from serbench.errors import Problems, RunError
from serbench.execution.cache import upkeep
from serbench.execution.cache.store import Store
from serbench.execution.cache.upkeep import CacheUsage
from serbench.execution.executor import Executor, Progress
from serbench.execution.session import open_session
from serbench.notices import Notices
from serbench.reporting.notebook import Results
from serbench.reporting.write import write_report
from serbench.results.differences import differences
from serbench.studies.folder import check_out, filling, make_folder
from serbench.studies.prepare import prepare_plan
from serbench.studies.run import Stopwatch, run_plan
from serbench.studies.workload import Workload, workload
from serbench.tables.writing import check_table_path, write_table


@checked
def run(
    path: PathLike | Mapping[str, Any],
    *,
    data: PathLike | None = None,
    out: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    only: Names = (),
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run a benchmark, given as a file or as a dictionary, and write its run folder.

    Raises `InputError` if the input is refused. Failed cells do not raise: see `Results.ok` and the `status` column.
    """
    watch, problems = Stopwatch(), Problems()
    benchmark = load_benchmark(as_benchmark(path), as_path(data), as_names(only), problems)
    if target := as_path(out):
        with problems.gathering():
            check_out(target)
    with open_session(
        benchmark.registry, problems, as_path(cache), jobs, progress, benchmark.skip_bad_audio, scheduler
    ) as session:
        with watch.timing("planning"):
            planned = prepare_plan(session, benchmark)
        folder = make_folder(target, benchmark.file.stem, watch.started)
        with filling(folder, keep_empty=bool(target)) as scratch:
            results = run_plan(session, planned, scratch, watch)
    results.folder = folder.absolute()  # where its files have moved
    results.python_objects = list(benchmark.registry.objects.values())
    return results


@checked
def plan(
    path: PathLike | Mapping[str, Any],
    *,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    only: Names = (),
    progress: Progress | None = None,
) -> Workload:
    """Check a benchmark file and its data as `run` does, and return the work that a run would do."""
    problems = Problems()
    benchmark = load_benchmark(as_benchmark(path), as_path(data), as_names(only), problems)
    with open_session(
        benchmark.registry, problems, as_path(cache), jobs, progress, benchmark.skip_bad_audio
    ) as session:
        return workload(session, prepare_plan(session, benchmark))


@checked
def report(
    run: PathLike, *, out: PathLike | None = None, jobs: int | None = None, progress: Progress | None = None
) -> Results:
    """Write report.html, and every table and figure, from a run folder alone: there, or in a new or empty `out`."""
    results = Results(run)
    if target := as_path(out):
        check_out(target)
    with Executor(jobs, progress, Notices()) as executor:
        try:
            write_report(results, target or results.folder, executor)
        except OSError as error:
            raise RunError(
                f"cannot write the report in {target or run}: {error.strerror}. Name a folder with --out."
            ) from None
    return results


@checked
def compare(first: PathLike, second: PathLike, *, out: PathLike | None = None) -> pd.DataFrame:
    """Paired differences between two runs, the second less the first, written to `out` if that is given."""
    if target := as_path(out):
        check_table_path(target)
    table = differences(Results(first), Results(second))
    if target:
        write_table(table.set_index("experiment"), target)
    return table


@checked
def cache_usage(cache: PathLike | None = None, *, clear: bool = False) -> CacheUsage:
    """The cache's place and size. With `clear`, it is then emptied."""
    store = Store.at(as_path(cache))
    used = upkeep.usage(store)
    if clear:
        upkeep.clear(store)
    return used
