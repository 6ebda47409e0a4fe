"""The commands, gathered under one name."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from restyle.artifacts import layout
from restyle.cli import (
    check,
    config,
    doctor,
    evaluate,
    experiment,
    export,
    init,
    judge,
    preview,
    query,
    ratings,
    releases,
    report,
    retrain,
    run,
    serve,
    transfer,
)
from restyle.cli.commands import Command, LintCommand, PipelineCommand
from restyle.errors import RestyleError, one_line_errors
from restyle.runtime.garbage import collect_seldom
from restyle.runtime.termination import tidy_on_sigterm

# Plain help: loading Rich to draw boxes would take longer than all the rest.
app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command(cls=PipelineCommand)(init.init)
app.command(cls=PipelineCommand)(preview.preview)
app.command(cls=PipelineCommand)(run.run)
app.command(cls=Command)(transfer.transfer)
app.command(cls=LintCommand)(check.check)
app.command(cls=LintCommand)(check.fix)
app.command(cls=PipelineCommand)(evaluate.evaluate)
app.command(cls=Command)(judge.judge)
app.command(cls=PipelineCommand)(report.report)
# SQL that starts with a comment looks like an option.
app.command(cls=PipelineCommand, context_settings={"ignore_unknown_options": True})(query.query)
app.command(cls=PipelineCommand)(retrain.retrain)
app.command(cls=Command)(serve.serve)
app.command(cls=Command)(export.export)
app.command(cls=Command)(config.config)
app.command(cls=Command)(doctor.doctor)
app.add_typer(releases.app, name="releases")
app.add_typer(ratings.app, name="ratings")
app.add_typer(experiment.app, name="experiment")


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
    """Learn to rewrite text in another style, from labels, pairs, a few examples or a description."""
    if layout.PARAMS.is_file():
        from restyle.workspace.trust import trusted_teacher
        from restyle.workspace.upgrading import upgrade

        # A command that needs the workspace meets the fault again and reports it. Others work without.
        with suppress(RestyleError, OSError):
            trusted_teacher(Path.cwd(), upgrade(Path.cwd()).teacher).name_endpoint()


def main() -> None:
    collect_seldom()
    with tidy_on_sigterm(), one_line_errors():
        app(prog_name="restyle")
