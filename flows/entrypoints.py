"""The public flows. Neither calls another flow, so a failure is one run's state, and so one event."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager

from prefect import State, flow
from prefect.runtime import deployment, flow_run
from pydantic import PositiveInt

from restyle.config.params import Params
from restyle.flows.pipeline import locked_workspace, parallel_stages
from restyle.flows.plan import make_plan, with_every_seed
from restyle.flows.records import claim_workspace
from restyle.flows.redaction import RunError, describe, redacted_errors
from restyle.flows.release import train_and_release
from restyle.flows.retrain import releasing
from restyle.flows.stages import RUN_FLOW, run_plan

__all__ = ["retrain", "run"]


@flow(name=RUN_FLOW, persist_result=False)
def run(workspace: str, targets: Sequence[str] = (), workers: PositiveInt | None = None) -> None:
    """Train, evaluate and report: whatever is out of date.

    Args:
        workspace: The folder with params.yaml.
        targets: Stages (train@pto), kinds of stage (train) or systems (pto). By default, all.
        workers: Stages to run at once. By default, as many as the cores allow, up to 4.
    """
    with _inside(workspace) as params:
        workers = parallel_stages(params, workers)
        run_plan(make_plan(with_every_seed(targets, params)), workers)


@flow(name="restyle-retrain", persist_result=False)
def retrain(
    workspace: str,
    workers: PositiveInt | None = None,
    accept_data_loss: bool = False,
    system: str | None = None,
) -> State:
    """Retrain on new data, and release what passes the gate.

    Args:
        workspace: The folder with params.yaml.
        workers: Stages to run at once. By default, as many as the cores allow, up to 4.
        accept_data_loss: The data has lost rows on purpose.
        system: The system or variant to release. By default, `release.system` in params.yaml.
    """
    with _inside(workspace) as params:
        if system is not None:
            params = releasing(params, system)
        return train_and_release(params, parallel_stages(params, workers), accept_data_loss)


@contextmanager
def _inside(workspace: str) -> Iterator[Params]:
    try:
        with redacted_errors(), chdir(workspace), locked_workspace() as params:
            claim_workspace()
            yield params
    except RunError as error:
        if deployment.id:  # no caller gets the exception, so the worker's or the schedule's output has it
            cause = describe(error.original)
            print(f"error: the run {flow_run.name} failed: {cause}", file=sys.stderr, flush=True)
        raise
