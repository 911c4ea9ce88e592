"""The commands. Each parses, calls the Python API and prints. Imports wait until a command runs, for a quick start."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import serbench

if TYPE_CHECKING:
    from rich.console import Console

app = typer.Typer(
    help="Benchmark speech emotion recognition across corpora, noise conditions, features and classifiers.",
    epilog="Exit status: 0 when all ran, 1 when some cells failed, 2 when the input was refused before any work.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="The benchmark file.")]
CorpusName = Annotated[str, typer.Argument(metavar="CORPUS", help="A name, or inline YAML with options.")]
RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")]
Audio = Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Recordings, or folders of them.")]
Narrowing = Annotated[str | None, typer.Option(metavar="NAME", help="Only this one, named as in scores.csv.")]
Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The data folder. Default: SERBENCH_DATA, else the file's `data`, else ./data."),
]
Cache = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Default: SERBENCH_CACHE, else your user's cache directory.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes. Default: one per available core.")]
Only = Annotated[list[str] | None, typer.Option(metavar="EXPERIMENT", help="Just this experiment. May be repeated.")]
Plugins = Annotated[list[Path] | None, typer.Option("--plugin", metavar="FILE", help="A plugin file. May be repeated.")]
SkipBadAudio = Annotated[bool, typer.Option("--skip-bad-audio", help="Leave unusable recordings out, and list them.")]


@contextmanager
def _reporting() -> Iterator["Console"]:
    """The console for results. Refusals and errors become a short message and an exit status."""
    from serbench.terminal.console import console, text
    from serbench.terminal.notices import print_refusal

    try:
        yield console()
    except serbench.InputError as error:
        print_refusal(console(stderr=True), error)
        raise typer.Exit(2) from None
    except serbench.RunError as error:
        console(stderr=True).print(text(f"Stopped: {error}", "red"), soft_wrap=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        console(stderr=True).print("Interrupted. Finished work is in the cache, and the next run goes on from it.")
        raise typer.Exit(130) from None


def _print_version(asked: bool) -> None:
    if asked:
        print(f"serbench {serbench.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(epilog="Example: serbench run benchmarks.yaml --data ~/corpora --only baseline")
def run(
    file: File,
    data: Data = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new or empty folder. Default: runs/<file's stem>/<timestamp>.")
    ] = None,
    cache: Cache = None,
    jobs: Jobs = None,
    only: Only = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Run a benchmark and print its leaderboards."""
    with _reporting() as console:
        from serbench.terminal.leaderboard import print_results
        from serbench.terminal.progress import show_progress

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


@app.command(epilog="Example: serbench plan benchmarks.yaml")
def plan(file: File, data: Data = None, cache: Cache = None, jobs: Jobs = None, only: Only = None) -> None:
    """Check a benchmark and show the work to do."""
    with _reporting() as console:
        from serbench.terminal.progress import show_progress
        from serbench.terminal.workload import print_workload

        workload = serbench.plan(file, data=data, cache=cache, jobs=jobs, only=only or (), progress=show_progress)
        print_workload(console, workload)


@app.command("list", epilog="Example: serbench list --plugin my_models.py")
def list_components(plugins: Plugins = None) -> None:
    """List the components and their options."""
    with _reporting() as console:
        from serbench.terminal.catalogue import print_catalogue

        print_catalogue(console, serbench.list_components(plugins or ()))


@app.command(epilog="Example: serbench init my_study.yaml")
def init(file: File = Path("benchmarks.yaml")) -> None:
    """Write a starter benchmark file."""
    with _reporting() as console:
        written = serbench.init(file)
        console.print(f"Wrote {written}. Next: serbench run {written}", soft_wrap=True)


@app.command(epilog="Example: serbench extract emodb '{opensmile: {set: IS10}}' --out is10.parquet")
def extract(
    corpus: CorpusName,
    features: Annotated[str, typer.Argument(metavar="FEATURES", help="A name, or inline YAML with options.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .parquet or .csv file.")],
    data: Data = None,
    plugins: Plugins = None,
    skip_bad_audio: SkipBadAudio = False,
    cache: Cache = None,
    jobs: Jobs = None,
) -> None:
    """Write a corpus's features as a table."""
    with _reporting() as console:
        from serbench.notices import Notices
        from serbench.results.boards import corpus_title
        from serbench.terminal.console import text
        from serbench.terminal.notices import print_notices
        from serbench.terminal.progress import show_progress

        table = serbench.extract(
            corpus,
            features,
            out=out,
            data=data,
            plugins=plugins or (),
            skip_bad_audio=skip_bad_audio,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        print_notices(console, Notices.from_record(table.attrs))
        title = corpus_title(table.attrs["corpus"], table.attrs["synthetic"])
        console.print(
            text(f"Wrote {out}: {len(table):,} clips of {title}, {table.shape[1]:,} features."), soft_wrap=True
        )


@app.command(epilog="Example: serbench augment benchmarks.yaml street speech.wav --out listen")
def augment(
    file: File,
    condition: Annotated[str, typer.Argument(metavar="CONDITION", help="The name of one of the file's conditions.")],
    audio: Audio,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the new WAV files.")],
    training: Annotated[bool, typer.Option("--training", help="Draw the noise of training, not of the test.")] = False,
    data: Data = None,
    cache: Cache = None,
    jobs: Jobs = None,
) -> None:
    """Write audio under a condition, to listen to."""
    with _reporting() as console:
        from serbench.errors import count
        from serbench.notices import Notices
        from serbench.terminal.console import text
        from serbench.terminal.notices import print_notices
        from serbench.terminal.progress import show_progress

        written = serbench.augment(
            file,
            condition,
            audio,
            out=out,
            role="train" if training else "test",
            data=data,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        print_notices(console, Notices.from_record(written.attrs))
        console.print(text(f"Wrote {count(len(written), 'file')}, such as {written['file'].iloc[0]}"), soft_wrap=True)


@app.command(epilog="Example: serbench inspect '{table: {path: calls.csv}}'")
def inspect(
    corpus: CorpusName, data: Data = None, plugins: Plugins = None, cache: Cache = None, jobs: Jobs = None
) -> None:
    """Summarise and audit a corpus."""
    with _reporting() as console:
        from serbench.terminal.inspection import print_inspection
        from serbench.terminal.progress import show_progress

        found = serbench.inspect(
            corpus, data=data, plugins=plugins or (), cache=cache, jobs=jobs, progress=show_progress
        )
        print_inspection(console, found)


@app.command(epilog="Example: serbench fetch emodb")
def fetch(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A corpus, or a collection of noise.")],
    data: Data = None,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A mirror of the same archive.")] = None,
    plugins: Plugins = None,
) -> None:
    """Download an open corpus, or say how to get it."""
    with _reporting() as console:
        from serbench.terminal.progress import show_progress

        announced = []

        def announce(about: serbench.About) -> None:
            announced.append(about)
            console.print(f"Licence: {about.licence}\nCite: {about.citation}")

        folder = serbench.fetch(
            name, data=data, url=url, plugins=plugins or (), announce=announce, progress=show_progress
        )
        console.print(f"{name} is {'now' if announced else 'already'} in {folder}", soft_wrap=True)


@app.command(epilog="Example: serbench report runs/benchmarks/20270102-093000")
def report(
    run: RunFolder,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new or empty folder. Default: the run's.")] = None,
    jobs: Jobs = None,
) -> None:
    """Rebuild a run's report, tables and figures."""
    with _reporting() as console:
        from serbench.terminal.leaderboard import print_results
        from serbench.terminal.progress import show_progress

        print_results(console, serbench.report(run, out=out, jobs=jobs, progress=show_progress), out)


@app.command(epilog="Example: serbench compare runs/before runs/after")
def compare(
    first: RunFolder,
    second: RunFolder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a new .csv or .parquet file.")] = None,
) -> None:
    """Show paired differences between two runs."""
    with _reporting() as console:
        from serbench.terminal.differences import print_differences

        print_differences(console, serbench.compare(first, second, out=out))


@app.command(epilog="Example: serbench train runs/study/20270102-093000 --classifier lr --out emotion.skops")
def train(
    run: RunFolder,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new file.")],
    experiment: Narrowing = None,
    corpus: Narrowing = None,
    features: Narrowing = None,
    classifier: Narrowing = None,
    train: Narrowing = None,
    data: Data = None,
    cache: Cache = None,
    jobs: Jobs = None,
) -> None:
    """Fit a run's leader on all its data, and save it."""
    with _reporting() as console:
        from serbench.terminal.predictions import print_trained
        from serbench.terminal.progress import show_progress

        about = serbench.train(
            run,
            out=out,
            experiment=experiment,
            corpus=corpus,
            features=features,
            classifier=classifier,
            train=train,
            data=data,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        print_trained(console, about, out)


@app.command(epilog="Example: serbench predict emotion.skops calls/ --out labels.csv")
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `serbench train`.")],
    audio: Audio,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new .csv or .parquet file. Default: print.")
    ] = None,
    plugins: Plugins = None,
    trust: Annotated[list[str] | None, typer.Option(metavar="PACKAGE", help="Let the model hold its objects.")] = None,
    data: Data = None,
    skip_bad_audio: SkipBadAudio = False,
    cache: Cache = None,
    jobs: Jobs = None,
) -> None:
    """Label recordings with a saved model."""
    with _reporting() as console:
        from serbench.errors import count
        from serbench.notices import Notices
        from serbench.terminal.notices import print_notices
        from serbench.terminal.predictions import print_predictions
        from serbench.terminal.progress import show_progress

        table = serbench.predict(
            model,
            audio,
            out=out,
            plugins=plugins or (),
            trust=trust or (),
            data=data,
            skip_bad_audio=skip_bad_audio,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        if out:
            console.print(f"Wrote {out}: {count(len(table), 'recording')}.", soft_wrap=True)
        else:
            print_predictions(console, table)
        print_notices(console, Notices.from_record(table.attrs))


@app.command("cache", epilog="Example: serbench cache --clear")
def cache_usage(
    clear: Annotated[bool, typer.Option("--clear", help="Empty it. Runs and models are not touched.")] = False,
    cache: Cache = None,
) -> None:
    """Show the cache's place and size, or clear it."""
    with _reporting() as console:
        from rich.filesize import decimal

        used = serbench.cache_usage(cache, clear=clear)
        console.print(f"{used.folder}: {decimal(used.size)}{' cleared' if clear else ''}", soft_wrap=True)
        for part, size in () if clear else used.parts.items():
            console.print(f"  {part}: {decimal(size)}")
