"""Running a plan in a flow: a task for each stage, and independent stages side by side."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prefect import Flow, State, Task
from prefect.futures import PrefectFuture, as_completed

from restyle.artifacts import layout
from restyle.errors import RestyleError
from restyle.flows.commands import Crash, Dvc, Listener
from restyle.flows.display import Display
from restyle.flows.plan import Plan
from restyle.flows.records import claim_workspace
from restyle.flows.redaction import redacted_errors
from restyle.flows.scores import publish_scores
from restyle.flows.stage_log import StageLog
from restyle.tasks.guard import READS_RAW_DATA, snapshot

if TYPE_CHECKING:
    from restyle.flows.remote import Cluster

RUN_FLOW = "restyle-run"
RETRIES = 2


def run_plan(plan: Plan, workers: int) -> None:
    """Run the stale stages as tasks of the current flow, `workers` at a time, until one fails."""
    _Execution(plan, workers, Dvc(Path.cwd())).run()


def run_plan_as_flow(
    plan: Plan,
    workers: int,
    dvc: Dvc | None = None,
    remote: "Cluster | None" = None,
    on_finished: Callable[[str], None] = lambda stage: None,
) -> None:
    """For a command, which takes the lock and makes its plan before it pays for Prefect."""
    execution = _Execution(plan, workers, dvc or Dvc(Path.cwd()), remote, on_finished)
    Flow(execution.claim_and_run, name=RUN_FLOW, persist_result=False)()


@dataclass(eq=False)
class _Execution:
    plan: Plan
    workers: int  # on this machine
    dvc: Dvc
    remote: "Cluster | None" = None
    on_finished: Callable[[str], None] = lambda stage: None

    def __post_init__(self) -> None:
        self.display = Display(len(self.plan.stale))

    def __getstate__(self) -> dict[str, Any]:
        """Prefect sends a Dask worker the flow and task that a job belongs to; their names are enough."""
        return {}

    @redacted_errors()
    def claim_and_run(self) -> None:
        claim_workspace()
        self.run()

    def run(self) -> None:
        try:
            with self.display:
                self._dispatch()
        finally:
            self.dvc.stop()
            if self.remote:
                self.remote.stop()
        publish_scores(self.plan.wanted)

    def _dispatch(self) -> None:
        """Submit a stage only when it can start: a task that waits for others would hold a worker."""
        order = TopologicalSorter({stage: self.plan.waits_for(stage) for stage in self.plan.stale})
        order.prepare()
        ready: set[str] = set()
        futures: dict[str, PrefectFuture[None]] = {}
        running: dict[PrefectFuture[None], str] = {}
        while order.is_active():
            ready.update(order.get_ready())
            for stage in sorted(ready, key=self.plan.stale.index):
                if not self._runs_here(stage) or sum(map(self._runs_here, running.values())) < self.workers:
                    ready.remove(stage)
                    futures[stage] = self._submit(stage, futures)
                    running[futures[stage]] = stage
            stage = running.pop(next(as_completed(list(running))))
            try:
                futures[stage].result()
            except Crash as crash:
                raise RestyleError(f"{stage} crashed {RETRIES + 1} times: {crash}") from crash
            self.display.finished(stage)
            self.on_finished(stage)
            order.done(stage)

    def _runs_here(self, stage: str) -> bool:
        return not (self.remote and self.remote.takes(stage))

    def _submit(self, stage: str, earlier: Mapping[str, PrefectFuture[None]]) -> PrefectFuture[None]:
        self.display.started(stage)
        needs = [earlier[name] for name in self.plan.needs(stage) if name in earlier]
        return Task(
            self._attempt,
            name="stage",
            task_run_name=stage,
            retries=RETRIES,
            retry_delay_seconds=1,
            retry_condition_fn=_crashed,
            persist_result=False,
        ).submit(stage, wait_for=needs, return_state=False)

    @redacted_errors()
    def _attempt(self, stage: str) -> None:
        log = StageLog(stage)

        def listener(line: str) -> None:
            self.display.line(stage, line)
            log.line(line)

        try:
            if self.remote and self.remote.takes(stage):
                self.remote.run(stage, listener)
            else:
                reproduce_stage(self.dvc, stage, listener)
        except Crash as crash:
            self.display.line(stage, f"crashed: {crash}")  # Prefect logs it too
            raise
        log.finished()


def _crashed(task: Any, run: Any, state: State) -> bool:
    return isinstance(state.data, Crash)


def reproduce_stage(dvc: Dvc, stage: str, listener: Listener) -> None:
    raw = snapshot(layout.RAW) if stage == READS_RAW_DATA else None
    # What the report prints is shown after the run, whether or not its stage ran.
    dvc.run("repro", "--single-item", stage, listener=listener, stdout=stage != "report")
    # The stage checks this too, but cannot see a change between its own end and DVC's look at the files.
    while raw is not None and raw != (raw := snapshot(layout.RAW)):
        dvc.run("repro", "--single-item", "--force", stage, listener=listener)
