"""The commands. Each parses, calls the Python API and prints. Imports wait until a command runs, for a quick start."""

from typing import Annotated

import typer

import serbench
from serbench.cli import authoring, data, models, studies

app = typer.Typer(
    help="Benchmark speech emotion recognition across corpora, noise conditions, features and classifiers.",
    epilog="Exit status: 0 when all ran, 1 when some cells failed, 2 when the input was refused before any work.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (studies, data, models, authoring):
    app.add_typer(group.commands)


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
