from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from restyle.cli.commands import PipelineCommand

app = Typer(help="Have people rate rewrites.", no_args_is_help=True, rich_markup_mode=None)


@app.command(cls=PipelineCommand)
def export(
    systems: Annotated[
        list[str] | None,
        Argument(metavar="SYSTEM", help="Whose rewrites. By default, the trained systems'."),
    ] = None,
    sentences: Annotated[int, Option(min=1, help="How many test sentences to draw.")] = 100,
    raters: Annotated[int, Option(min=1, max=100, help="How many sheets to write.")] = 3,
    output: Annotated[Path, Option(help="The folder for the sheets.")] = Path("ratings/sheets"),
) -> None:
    """Write blinded, shuffled rating sheets."""
    from restyle.errors import RestyleError
    from restyle.flows.pipeline import locked_workspace
    from restyle.metrics.ratings import export_sheets

    with locked_workspace() as params:
        known, chosen = [*params.systems, *params.variants, *params.external], systems or list(params.systems)
        if not chosen or not set(chosen) <= set(known):
            raise RestyleError(f"name systems among {', '.join(known)}; got {', '.join(chosen) or 'none'}")
        for path in export_sheets(chosen, sentences, raters, params.seed, output):
            print(path)


@app.command("import", cls=PipelineCommand)
def import_(
    files: Annotated[list[Path], Argument(metavar="FILE", help="Filled-in sheets, as xlsx, CSV or TSV.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite what the same raters said before.")] = False,
) -> None:
    """Read filled-in sheets, and show the results in the report."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.flows.results import rebuild_report
    from restyle.metrics.ratings import import_sheets
    from restyle.tasks.report.summary import PAGE

    with locked_workspace() as params:
        print(f"Read {import_sheets(files, replace=replace)} rated rows.")
        rebuild_report(params)
    print(f"Report: {PAGE.resolve()}")
