"""`restyle run`: bring a workspace up to date. Prefect loads only if there is something to do."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from restyle.artifacts import layout
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.plan import make_plan, with_every_seed
from restyle.flows.server import prefect_api
from restyle.workspace.dvc_internals import track
from restyle.workspace.repository import initialise_repository
from restyle.workspace.trust import trust
from restyle.workspace.upgrading import upgrade

_MOST_BY_DEFAULT = 4  # a stage may take gigabytes, so on a large machine memory runs out before cores do


def reproduce(
    targets: Sequence[str] = (),
    *,
    upstream: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    on_finished: Callable[[str], None] = lambda stage: None,
) -> list[str]:
    """Run what is stale among the targets and, with `upstream`, what they need. Returns those stages.

    Without a scheduler, `on_finished` is given each stage as it ends.
    """
    with locked_workspace() as params:
        workers = parallel_stages(params, workers)
        plan = make_plan(with_every_seed(targets, params), upstream=upstream)
        if not plan.stale:
            return []
        with prefect_api():
            if scheduler:
                from restyle.flows.remote import run_plan_on_dask

                run_plan_on_dask(plan, workers, params, scheduler)
            else:
                from restyle.flows.stages import run_plan_as_flow

                run_plan_as_flow(plan, workers, on_finished=on_finished)
        return list(plan.stale)


@contextmanager
def locked_workspace() -> Iterator[Params]:
    """Bring the workspace in the current folder up to date, and keep other runs out of it."""
    params = upgrade(Path.cwd())
    trust(Path.cwd(), params.teacher)
    params.teacher.name_endpoint()
    with exclusive("run"):
        initialise_repository(Path.cwd())
        _track_users_files()
        yield params
        _track_users_files()


def _track_users_files() -> None:
    """They hold sentences and no stage makes them, so DVC keeps them, and git only their hashes."""
    tables = (table for folder in (layout.ADDED, layout.RATINGS) for table in folder.glob("[!.]*.parquet"))
    if files := [*Path().glob(str(layout.EXAMPLES)), *tables]:
        with FileLock(layout.RATINGS_LOCK):  # DVC's copy takes the file's place, and would undo a new verdict
            track(files)


def parallel_stages(params: Params, workers: int | None) -> int:
    """How many stages run at once. More threads than cores would slow all of them down."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    most = max(1, cores // params.threads)
    if workers is None:
        return min(most, _MOST_BY_DEFAULT)
    if workers > most:
        raise RestyleError(
            f"--workers {workers} with `threads: {params.threads}` needs {workers * params.threads} cores, "
            f"and this machine has {cores}"
        )
    return workers


@contextmanager
def exclusive(activity: str) -> Iterator[None]:
    """Hold the workspace's lock on `activity`. The system frees it when its holder dies."""
    holder = layout.STATE / f"{activity}.pid"
    try:
        lock = FileLock(layout.STATE / f"{activity}.lock").acquire(blocking=False)
    except Timeout:
        who = ""
        with suppress(OSError, ValueError):
            who = f" (process {int(holder.read_text())})"
        raise RestyleError(
            f"another {activity} is active in this workspace{who}. Wait for it to end, or stop it."
        ) from None
    with lock:
        holder.write_text(str(os.getpid()))
        yield
