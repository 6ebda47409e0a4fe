"""`restyle experiment`: the papers' tables and figures."""

from pathlib import Path
from typing import Annotated

import typer

from restyle.cli.commands import PipelineCommand
from restyle.cli.run import Workers

app = typer.Typer(
    help="Reproduce a table or figure of the papers.", no_args_is_help=True, rich_markup_mode=None
)

Folder = Annotated[Path, typer.Option(metavar="DIR", help="For the scores, the tables and the workspaces.")]
_FOLDER = Path("experiments")


@app.command("list", cls=PipelineCommand)
def list_experiments(folder: Folder = _FOLDER) -> None:
    """Show each experiment, and how many of its runs are done."""
    from restyle.experiments.catalogue import load_catalogue
    from restyle.experiments.records import Records

    catalogue, lines = load_catalogue(), [("Name", "Runs done", "In the paper", "Title")]
    records = {corpus: Records(folder, corpus, catalogue.params_of(corpus)) for corpus in catalogue.corpora}
    for name, experiment in catalogue.experiments.items():
        runs = sum(len(records[part.corpus].runs(part)) for part in experiment.parts)
        missing = sum(len(records[part.corpus].missing(part)) for part in experiment.parts)
        lines.append((name, f"{runs - missing} of {runs}", experiment.place, experiment.title))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


@app.command(cls=PipelineCommand)
def run(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As `restyle experiment list` shows it.")],
    folder: Folder = _FOLDER,
    workers: Workers = None,
    train: Annotated[
        bool, typer.Option(help="With --no-train, write the table from the runs so far.")
    ] = True,
) -> None:
    """Make the runs that are missing, and write the table."""
    from restyle.experiments.catalogue import load_catalogue
    from restyle.experiments.running import run_missing
    from restyle.experiments.writing import write_experiment

    catalogue = load_catalogue()
    if train:
        run_missing(catalogue, catalogue.named(name), folder, workers)
    page, files = write_experiment(catalogue, name, folder)
    print(page, *files, sep="\n")
