"""Commands for saving a model, and using it."""

from pathlib import Path
from typing import Annotated

import typer

import serbench
from serbench.cli.shared import (
    Audio,
    Cache,
    Data,
    Device,
    Jobs,
    Narrowing,
    Plugins,
    RunFolder,
    SkipBadAudio,
    reporting,
)

commands = typer.Typer()


@commands.command(epilog="Example: serbench train runs/study/20270102-093000 --classifier lr --out emotion.skops")
def train(
    run: RunFolder,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new file.")],
    experiment: Narrowing = None,
    corpus: Narrowing = None,
    system: Narrowing = None,
    features: Narrowing = None,
    classifier: Narrowing = None,
    train: Narrowing = None,
    data: Data = None,
    cache: Cache = None,
    jobs: Jobs = None,
    device: Device = None,
) -> None:
    """Fit a run's leader on all its data, and save it."""
    with reporting() as console:
        from serbench.cli.printing.predictions import print_trained
        from serbench.cli.printing.progress import show_progress

        about = serbench.train(
            run,
            out=out,
            experiment=experiment,
            corpus=corpus,
            system=system,
            features=features,
            classifier=classifier,
            train=train,
            data=data,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        print_trained(console, about, out)


@commands.command(epilog="Example: serbench predict emotion.skops calls/ --out labels.csv")
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `serbench train`.")],
    audio: Audio,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new .csv or .parquet file. Default: print.")
    ] = None,
    window: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Label windows of this length; 0 for never. Default: if it is long."),
    ] = None,
    hop: Annotated[float | None, typer.Option(metavar="SECONDS", help="Between windows. Default: a window.")] = None,
    plugins: Plugins = None,
    trust: Annotated[list[str] | None, typer.Option(metavar="PACKAGE", help="Let the model hold its objects.")] = None,
    data: Data = None,
    skip_bad_audio: SkipBadAudio = False,
    cache: Cache = None,
    jobs: Jobs = None,
    device: Device = None,
) -> None:
    """Label recordings with a saved model."""
    with reporting() as console:
        from serbench.cli.printing.notices import print_notices
        from serbench.cli.printing.predictions import print_predictions
        from serbench.cli.printing.progress import show_progress
        from serbench.errors import count
        from serbench.notices import Notices

        table = serbench.predict(
            model,
            audio,
            out=out,
            window=window,
            hop=hop,
            plugins=plugins or (),
            trust=trust or (),
            data=data,
            skip_bad_audio=skip_bad_audio,
            cache=cache,
            jobs=jobs,
            progress=show_progress,
        )
        if out:
            console.print(
                f"Wrote {out}: {count(len(table), 'window' if 'start' in table else 'recording')}.", soft_wrap=True
            )
        else:
            print_predictions(console, table)
        print_notices(console, Notices.from_record(table.attrs))
