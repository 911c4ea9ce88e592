"""Commands for running benchmarks, and reading their results."""

from pathlib import Path
from typing import Annotated

import typer

import serbench
from serbench.cli.shared import (
    Cache,
    Data,
    Device,
    File,
    Jobs,
    Only,
    RunFolder,
    reporting,
)

commands = typer.Typer()


@commands.command(epilog="Example: serbench run benchmarks.yaml --data ~/corpora --only baseline")
def run(
    file: File,
    data: Data = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new or empty folder. Default: runs/<file's stem>/<timestamp>.")
    ] = None,
    cache: Cache = None,
    jobs: Jobs = None,
    device: Device = None,
    only: Only = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Run a benchmark and print its leaderboards."""
    with reporting() as console:
        from serbench.cli.printing.progress import show_progress
        from serbench.cli.printing.results import print_results

        results = serbench.run(
            file,
            data=data,
            out=out,
            cache=cache,
            jobs=jobs,
            only=only or (),
            scheduler=scheduler,
            progress=show_progress,
        )
        print_results(console, results)
    raise typer.Exit(0 if results.ok else 1)


@commands.command(epilog="Example: serbench plan benchmarks.yaml")
def plan(file: File, data: Data = None, cache: Cache = None, jobs: Jobs = None, only: Only = None) -> None:
    """Check a benchmark and show the work to do."""
    with reporting() as console:
        from serbench.cli.printing.progress import show_progress
        from serbench.cli.printing.workload import print_workload

        workload = serbench.plan(file, data=data, cache=cache, jobs=jobs, only=only or (), progress=show_progress)
        print_workload(console, workload)


@commands.command(epilog="Example: serbench report runs/benchmarks/20270102-093000")
def report(
    run: RunFolder,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new or empty folder. Default: the run's.")] = None,
    jobs: Jobs = None,
) -> None:
    """Write a run's report with every table and figure."""
    with reporting() as console:
        from serbench.cli.printing.progress import show_progress
        from serbench.cli.printing.results import print_results

        print_results(console, serbench.report(run, out=out, jobs=jobs, progress=show_progress), out)


@commands.command(epilog="Example: serbench compare runs/before runs/after")
def compare(
    first: RunFolder,
    second: RunFolder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a new .csv or .parquet file.")] = None,
) -> None:
    """Show paired differences between two runs."""
    with reporting() as console:
        from serbench.cli.printing.differences import print_differences

        print_differences(console, serbench.compare(first, second, out=out))


@commands.command("cache", epilog="Example: serbench cache --clear")
def cache_usage(
    clear: Annotated[bool, typer.Option("--clear", help="Empty it. Runs and models are not touched.")] = False,
    cache: Cache = None,
) -> None:
    """Show the cache's place and size, or clear it."""
    with reporting() as console:
        from rich.filesize import decimal

        used = serbench.cache_usage(cache, clear=clear)
        console.print(f"{used.folder}: {decimal(used.size)}{' cleared' if clear else ''}", soft_wrap=True)
        for part, size in () if clear else used.parts.items():
            console.print(f"  {part}: {decimal(size)}")
