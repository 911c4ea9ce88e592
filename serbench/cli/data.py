"""Commands for getting corpora, looking into them, and taking features or audio out."""

from pathlib import Path
from typing import Annotated

import typer

import serbench
from serbench.cli.shared import (
    Audio,
    Cache,
    CorpusName,
    Data,
    Device,
    File,
    Jobs,
    Plugins,
    SkipBadAudio,
    reporting,
)

commands = typer.Typer()


@commands.command(epilog="Example: serbench fetch emodb")
def fetch(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A corpus, or a collection of noise.")],
    data: Data = None,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A mirror of the same archive.")] = None,
    plugins: Plugins = None,
) -> None:
    """Download an open corpus, or say how to get it."""
    with reporting() as console:
        from serbench.cli.printing.progress import show_progress

        announced = []

        def announce(about: serbench.About) -> None:
            announced.append(about)
            console.print(f"Licence: {about.licence}\nCite: {about.citation}")

        folder = serbench.fetch(
            name, data=data, url=url, plugins=plugins or (), announce=announce, progress=show_progress
        )
        console.print(f"{name} is {'now' if announced else 'already'} in {folder}", soft_wrap=True)


@commands.command(epilog="Example: serbench inspect '{table: {path: calls.csv}}'")
def inspect(
    corpus: CorpusName, data: Data = None, plugins: Plugins = None, cache: Cache = None, jobs: Jobs = None
) -> None:
    """Summarise and audit a corpus."""
    with reporting() as console:
        from serbench.cli.printing.inspection import print_inspection
        from serbench.cli.printing.progress import show_progress

        found = serbench.inspect(
            corpus, data=data, plugins=plugins or (), cache=cache, jobs=jobs, progress=show_progress
        )
        print_inspection(console, found)


@commands.command(epilog="Example: serbench extract emodb '{opensmile: {set: IS10}}' --out is10.parquet")
def extract(
    corpus: CorpusName,
    features: Annotated[str, typer.Argument(metavar="FEATURES", help="A name, or inline YAML with options.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .parquet or .csv file.")],
    data: Data = None,
    plugins: Plugins = None,
    skip_bad_audio: SkipBadAudio = False,
    cache: Cache = None,
    jobs: Jobs = None,
    device: Device = None,
) -> None:
    """Write a corpus's features as a table."""
    with reporting() as console:
        from serbench.cli.printing.notices import print_notices
        from serbench.cli.printing.progress import show_progress
        from serbench.notices import Notices
        from serbench.reporting.terminal import text
        from serbench.reporting.wording import corpus_title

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


@commands.command(epilog="Example: serbench augment benchmarks.yaml street speech.wav --out listen")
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
    with reporting() as console:
        from serbench.cli.printing.notices import print_notices
        from serbench.cli.printing.progress import show_progress
        from serbench.errors import count
        from serbench.notices import Notices
        from serbench.reporting.terminal import text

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
