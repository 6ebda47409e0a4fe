"""The flow that runs a plan: a task for each stage, and independent stages side by side."""

from collections.abc import Callable
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, Protocol

from prefect import State, flow, task
from prefect.futures import PrefectFuture, as_completed
from prefect.task_runners import ThreadPoolTaskRunner

from restyle import layout
from restyle.errors import RestyleError
from restyle.flows.commands import Crash, Dvc, Listener
from restyle.flows.display import Display
from restyle.flows.plan import Plan
from restyle.tasks.guard import READS_RAW_DATA, snapshot

RETRIES = 2


class Elsewhere(Protocol):
    """Other machines that take some of the stages."""

    def takes(self, stage: str) -> bool: ...

    def run(self, stage: str, listener: Listener) -> None: ...

    def stop(self) -> None: ...


def run_plan(plan: Plan, workers: int, dvc: Dvc | None = None, elsewhere: Elsewhere | None = None) -> None:
    """Run the stale stages, at most `workers` at a time on this machine. The first failure stops the rest."""
    commands = dvc or Dvc(Path.cwd())

    @flow(name="restyle-run", task_runner=ThreadPoolTaskRunner(len(plan.stale)), persist_result=False)
    def run(stages: list[str]) -> None:
        with Display(len(stages)) as display:
            try:
                _dispatch(plan, workers, commands, elsewhere, display)
            finally:
                commands.stop()
                if elsewhere:
                    elsewhere.stop()

    run(list(plan.stale))


def _dispatch(plan: Plan, workers: int, dvc: Dvc, elsewhere: Elsewhere | None, display: Display) -> None:
    """Submit a stage only when it can start: a task that waits for others would hold a worker meanwhile."""
    order = TopologicalSorter({stage: plan.waits_for(stage) for stage in plan.stale})
    order.prepare()
    ready: list[str] = []
    here: set[str] = set()
    futures: dict[str, PrefectFuture[None]] = {}
    running: dict[PrefectFuture[None], str] = {}
    while order.is_active():
        ready = sorted([*ready, *order.get_ready()], key=plan.stale.index)
        for stage in tuple(ready):
            if elsewhere and elsewhere.takes(stage):
                work = elsewhere.run
            elif len(here) < workers:
                work = partial(reproduce_stage, dvc)
                here.add(stage)
            else:
                continue
            ready.remove(stage)
            display.started(stage)
            futures[stage] = _stage.with_options(task_run_name=stage).submit(
                partial(work, stage),
                partial(display.line, stage),
                wait_for=[futures[name] for name in plan.needs(stage) if name in futures],
            )
            running[futures[stage]] = stage
        stage = running.pop(next(as_completed(list(running))))
        try:
            futures[stage].result()
        except Crash as crash:
            raise RestyleError(f"{stage} crashed {RETRIES + 1} times: {crash}") from crash
        display.finished(stage)
        here.discard(stage)
        order.done(stage)


def _crashed(task: Any, run: Any, state: State) -> bool:
    return isinstance(state.data, Crash)


@task(name="stage", retries=RETRIES, retry_delay_seconds=1, retry_condition_fn=_crashed, persist_result=False)
def _stage(work: Callable[[Listener], None], listener: Listener) -> None:
    try:
        work(listener)
    except Crash as crash:
        listener(f"crashed: {crash}")
        raise


def reproduce_stage(dvc: Dvc, stage: str, listener: Listener) -> None:
    raw = snapshot(layout.RAW) if stage == READS_RAW_DATA else None
    dvc.run("repro", "--single-item", stage, listener=listener)
    # The stage checks this too, but cannot see a change between its own end and DVC's look at the files.
    while raw is not None and raw != (raw := snapshot(layout.RAW)):
        dvc.run("repro", "--single-item", "--force", stage, listener=listener)
