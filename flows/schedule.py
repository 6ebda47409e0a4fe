"""`restyle retrain --cron`: the retraining flow as a Prefect deployment, served by this process."""

import hashlib
import os
import socket
import sys
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from prefect import State
from prefect.schedules import Cron, Schedule

from restyle.errors import RestyleError
from restyle.flows.locks import exclusive
from restyle.flows.pipeline import side_by_side
from restyle.flows.release import retrain
from restyle.flows.retrain import check_system
from restyle.flows.server import prefect_api
from restyle.runtime.lifetime import end_with_parent
from restyle.workspace.params import load_params


def serve_schedule(cron: str, timezone: str, workers: int | None) -> None:
    """Start each run in a process of its own, one at a time, until we are stopped."""
    schedule, params, root = _schedule(cron, timezone), load_params(), Path.cwd()
    check_system(params)
    side_by_side(params, workers)
    # Workspaces that share a server must not take each other's runs.
    place = hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{root}")).hexdigest()[:8]
    scheduled = retrain.with_options(
        on_running=[_follow_parent], on_failure=[_say_why], on_crashed=[_say_why]
    )
    with exclusive("schedule"), prefect_api(schedules=True) as url:
        print(f'Retraining at "{cron}" ({schedule.timezone}). Prefect is at {url}', flush=True)
        scheduled.serve(
            name=f"workspace-{place}",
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


def _follow_parent(flow: Any, flow_run: Any, state: State) -> None:
    end_with_parent()


def _say_why(flow: Any, flow_run: Any, state: State) -> None:
    cause = (state.message or "").rpartition("RestyleError: ")[2]
    print(f"error: the run {flow_run.name} failed: {cause}", file=sys.stderr, flush=True)
