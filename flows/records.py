"""Keeping Prefect's records of a workspace true after a kill or a pause."""

import hashlib
import os
import socket
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import State, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.runtime import flow_run
from prefect.states import Cancelled, Crashed

_RUNNING = {"type": {"any_": ["RUNNING"]}}


def workspace_name() -> str:
    """Its deployment's name and its runs' tag. Workspaces that share a server must not take each other's."""
    return "workspace-" + hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{Path.cwd()}")).hexdigest()[:8]


def claim_workspace() -> None:
    """Call in a flow, with the workspace's lock. Tags the run, however it was started, as the one at work."""
    close_killed_runs(current := UUID(flow_run.id))
    with get_client(sync_client=True) as api:
        api.update_flow_run(current, tags={*flow_run.tags, workspace_name()})


def close_killed_runs(current: UUID | None = None) -> None:
    """Call with the workspace's lock: any other run that is said to be running here cannot be."""
    killed = FlowRunFilter.model_validate({"tags": {"all_": [workspace_name()]}, "state": _RUNNING})
    message = "Its process ended without a word, as after SIGKILL or a power cut."
    with get_client(sync_client=True) as api:
        for run in api.read_flow_runs(flow_run_filter=killed):
            if run.id == current:
                continue
            for task in api.read_task_runs(
                flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": [run.id]}}),
                task_run_filter=TaskRunFilter.model_validate({"state": _RUNNING}),
            ):
                api.set_task_run_state(task.id, Crashed(message=message), force=True)
            api.set_flow_run_state(run.id, Crashed(message=message), force=True)


def skip_missed_ticks(run: Any) -> None:
    """`run` is about to read the data as it is now, which is all that the others that are due would do."""
    due = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": [run.deployment_id]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    with get_client(sync_client=True) as api:
        while missed := api.read_flow_runs(flow_run_filter=due):  # a page at a time
            for other in missed:
                skipped: State = Cancelled(name="Skipped", message=f"The run {run.name} does its work.")
                api.set_flow_run_state(other.id, skipped, force=True)
