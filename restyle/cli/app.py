"""The commands, gathered under one name."""

import importlib
import importlib.util
from typing import Annotated

import typer

from restyle.errors import one_line_errors

# Plain help: loading Rich to draw boxes would take longer than all the rest.
app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for name in "init run transfer evaluate report ratings retrain releases serve doctor".split():
    if importlib.util.find_spec(f"restyle.cli.{name}"):
        module = importlib.import_module(f"restyle.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"restyle {version('restyle')}")
        raise typer.Exit


@app.callback()
def restyle(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn to rewrite text in another style from labelled sentences."""


def main() -> None:
    with one_line_errors():
        app(prog_name="restyle")
