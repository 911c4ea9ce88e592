"""The arguments that several commands take, and how they all end."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import serbench

if TYPE_CHECKING:
    from rich.console import Console


def _use_device(name: str | None) -> None:
    if name:
        os.environ["SERBENCH_DEVICE"] = name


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
Device = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_use_device,
        help="For neural models: cpu, cuda:1, mps. Default: SERBENCH_DEVICE, else any accelerator.",
    ),
]
Only = Annotated[list[str] | None, typer.Option(metavar="EXPERIMENT", help="Just this experiment. May be repeated.")]
Plugins = Annotated[list[Path] | None, typer.Option("--plugin", metavar="FILE", help="A plugin file. May be repeated.")]
SkipBadAudio = Annotated[bool, typer.Option("--skip-bad-audio", help="Leave unusable recordings out, and list them.")]


@contextmanager
def reporting() -> Iterator["Console"]:
    """The console for results. Refusals and errors become a short message and an exit status."""
    from serbench.execution.workers import collect_rarely

    collect_rarely()
    atexit.register(gc.freeze)  # which spares a last collection of every imported module
    from serbench.cli.printing.notices import print_refusal
    from serbench.reporting.terminal import console, text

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
