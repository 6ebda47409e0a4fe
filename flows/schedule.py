"""`restyle retrain --cron`: the retraining flow as a Prefect deployment, served by this process."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from prefect import State
from prefect.schedules import Cron, Schedule

from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.flows.entrypoints import retrain
from restyle.flows.pipeline import exclusive, parallel_stages
from restyle.flows.records import close_killed_runs, skip_missed_ticks, workspace_name
from restyle.flows.retrain import check_system
from restyle.flows.server import prefect_api
from restyle.runtime.lifetime import end_with_parent


def serve_schedule(cron: str, timezone: str, workers: int | None) -> None:
    """Start each run in a process of its own, one at a time, until we are stopped."""
    schedule, params, root = _schedule(cron, timezone), load_params(), Path.cwd()
    check_system(params)
    parallel_stages(params, workers)
    scheduled = retrain.with_options(on_running=[_begin], on_crashed=[_say_why])
    with exclusive("schedule"), prefect_api(schedules=True) as url:
        with suppress(RestyleError), exclusive("run"):  # a run that is under way has done so itself
            close_killed_runs()
        print(f'Retraining at "{cron}" ({schedule.timezone}). Prefect is at {url}', flush=True)
        scheduled.serve(
            name=workspace_name(),
            description=str(root),
            schedule=schedule,
            parameters={"workspace": str(root), "workers": workers},
            limit=1,  # not a limit on the server, which a killed run would hold for good
            print_starting_message=False,
        )


def _schedule(cron: str, timezone: str) -> Schedule:
    zones = {zone.lower(): zone for zone in available_timezones()}
    if timezone.lower() not in zones:
        raise RestyleError(f"--timezone must be a name like UTC or Europe/Paris, not {timezone!r}")
    try:
        return Cron(cron, timezone=zones[timezone.lower()])
    except ValueError as error:
        raise RestyleError(
            f'--cron must be "MINUTE HOUR DAY MONTH WEEKDAY", like "0 3 * * 1", not {cron!r}'
        ) from error


def _begin(flow: Any, flow_run: Any, state: State) -> None:
    end_with_parent()
    skip_missed_ticks(flow_run)


def _say_why(flow: Any, flow_run: Any, state: State) -> None:
    print(f"error: the run {flow_run.name} failed: {state.message}", file=sys.stderr, flush=True)
