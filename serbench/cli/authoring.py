"""Commands that help with writing benchmark files and plugins."""

from pathlib import Path
from typing import Annotated

import typer

import serbench
from serbench.cli.shared import (
    Data,
    Plugins,
    reporting,
)

commands = typer.Typer()
plugin = typer.Typer(
    help="Scaffold and check plugins.", epilog="Example: serbench plugin new my_model", no_args_is_help=True
)
commands.add_typer(plugin, name="plugin")


@commands.command(epilog="Example: serbench init my_study.yaml")
def init(file: Annotated[Path, typer.Argument(metavar="[FILE]", help="A new file.")] = Path("benchmarks.yaml")) -> None:
    """Write a starter benchmark file."""
    with reporting() as console:
        written = serbench.init(file)
        console.print(f"Wrote {written}. Next: serbench run {written}", soft_wrap=True)


@commands.command("list", epilog="Example: serbench list corpora --data ~/corpora")
def list_components(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Only these, such as corpora or splits.")] = None,
    data: Data = None,
    plugins: Plugins = None,
) -> None:
    """List the components and their options."""
    with reporting() as console:
        from serbench.cli.printing.catalogue import print_catalogue

        print_catalogue(console, serbench.list_components(plugins or (), data=data), kind)


@commands.command(epilog="Example: serbench schema > serbench.schema.json")
def schema(plugins: Plugins = None) -> None:
    """Print the benchmark file's JSON Schema, for editors."""
    with reporting():
        import json

        print(json.dumps(serbench.schema(plugins or ()), indent=2))


@plugin.command("new", epilog="Example: serbench plugin new my_model --kind classifier")
def new_plugin(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, whose name becomes the component's.")],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help="corpus, augmenter, features, classifier, system or split.")
    ] = "classifier",
) -> None:
    """Write an installable plugin project."""
    with reporting() as console:
        written = serbench.new_plugin(folder, kind)
        console.print(
            f"Wrote {', '.join(file.name for file in written)}. Next: pip install -e {folder.absolute()}",
            soft_wrap=True,
        )


@plugin.command("check", epilog="Example: serbench plugin check forest --plugin my_models.py")
def check_plugins(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Names, or inline YAML. Default: all.")
    ] = None,
    plugins: Plugins = None,
    data: Data = None,
) -> None:
    """Run the contract checks on components."""
    with reporting() as console:
        from serbench.cli.printing.checks import print_checks

        print_checks(console, checks := serbench.check_plugins(*names or (), plugins=plugins or (), data=data))
    raise typer.Exit(int((checks["status"] == "failed").any()))
