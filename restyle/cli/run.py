"""`restyle run`: the pipeline, as a Prefect flow."""

from typing import Annotated

import typer

from restyle.cli.preview import offer_preview

Workers = Annotated[
    int | None,
    typer.Option(min=1, help="Stages to run at once. By default, as many as the cores allow, up to 4."),
]


def run(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET",
            help="A stage (train@pto), a kind (train) or a system (pto). By default, all.",
        ),
    ] = None,
    workers: Workers = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Train on this Dask scheduler's workers; `local` starts a cluster."
        ),
    ] = None,
) -> None:
    """Train, evaluate and report: whatever is out of date."""
    from restyle.config.params import load_params
    from restyle.flows.pipeline import locked_workspace, reproduce

    offer_preview()
    if not reproduce(targets or (), workers=workers, scheduler=scheduler):
        print("Everything is up to date.")
    if not targets or "report" in targets:
        from restyle.flows.results import is_behind_releases, rebuild_report
        from restyle.tasks.report.summary import show

        if is_behind_releases():
            with locked_workspace() as params:
                rebuild_report(params)
        show(load_params())
