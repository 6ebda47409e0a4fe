"""`restyle retrain`: once, or on a schedule."""

from typing import Annotated

import typer

from restyle.cli.run import Workers
from restyle.errors import RestyleError


def retrain(
    cron: Annotated[
        str | None, typer.Option(help='Keep running, and retrain on this schedule, like "0 3 * * 1".')
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="The schedule's time zone, like Europe/Paris. By default, UTC.")
    ] = None,
    workers: Workers = None,
    accept_data_loss: Annotated[
        bool,
        typer.Option(
            "--accept-data-loss",
            help="The data has lost rows on purpose. Later runs are measured against its size now.",
        ),
    ] = False,
) -> None:
    """Retrain on new data, and release what passes the gate."""
    if cron is not None and accept_data_loss:
        raise RestyleError("--accept-data-loss is for a single run, which may be made beside the schedule")
    if cron is not None:
        from restyle.flows.schedule import serve_schedule

        serve_schedule(cron, timezone or "UTC", workers)
    elif timezone is not None:
        raise RestyleError("--timezone needs --cron")
    else:
        from restyle.flows.retrain import retrain_now

        retrain_now(workers, accept_data_loss)
