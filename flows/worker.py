"""One stage on a Dask worker: make a workspace, pull the inputs, run the stage and push the result."""

import hashlib
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Worker, get_worker
from filelock import FileLock
from prefect import task

from restyle.errors import RestyleError
from restyle.flows.commands import Dvc
from restyle.flows.redaction import redacted_errors
from restyle.method import METHODS
from restyle.workspace.dependencies import code_hash, training_modules
from restyle.workspace.dvc_internals import configure_without_git


@dataclass(frozen=True)
class Job:
    stage: str
    inputs: list[str]  # the stages whose outputs it reads; that of `config` holds its settings
    files: dict[str, bytes]  # dvc.yaml, dvc.lock, and the params.yaml that dvc.yaml loops over
    method: str | None  # None for a stage that the user added to dvc.yaml
    code_hash: str
    remote: dict[str, Any]
    origin: str  # the workspace that sent it
    topic: str  # where its progress goes


def training_hash(method: str | None) -> str:
    """With other code, a worker's result would be recorded as this code's."""
    methods = [*METHODS, method] if method else METHODS  # it may be a plugin's
    return code_hash(*(module for name in methods for module in training_modules(name)))


@task(name="stage-on-worker", persist_result=False)
@redacted_errors()
def run_job(job: Job) -> None:
    worker = get_worker()
    if training_hash(job.method) != job.code_hash:
        raise RestyleError(f"the worker {worker.address} has other restyle or plugin code than this machine")
    # Beside the worker's own folder, which goes when it dies: its successor resumes from the checkpoints.
    name = hashlib.sha256(f"{job.origin} {job.stage}".encode()).hexdigest()[:16]
    root = Path(worker.local_directory).parent / f"restyle-{name}"

    def say(line: str) -> None:
        worker.log_event(job.topic, line)

    with FileLock(root.with_suffix(".lock")), _cancellable(Dvc(root), worker) as dvc:
        say(f"on the worker {worker.name}")
        _make_workspace(root, job)
        dvc.run("pull", "--force", *job.inputs)
        dvc.run("repro", "--single-item", "--pull", job.stage, listener=say)
        dvc.run("push", "--run-cache", job.stage)
        shutil.rmtree(root)


def _make_workspace(root: Path, job: Job) -> None:
    shutil.rmtree(root / ".dvc" / "tmp", ignore_errors=True)  # the locks of an attempt that was killed
    (root / ".dvc").mkdir(parents=True, exist_ok=True)
    (root / ".dvcignore").write_text("__pycache__\n.partial-*\n")
    for name, content in job.files.items():
        (root / name).write_bytes(content)
    configure_without_git(root, job.remote)


@contextmanager
def _cancellable(dvc: Dvc, worker: Worker) -> Iterator[Dvc]:
    """Dask cannot interrupt a task. It only marks one that nobody waits for any more, so we look."""
    key, done = worker.get_current_task(), threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            if (state := worker.state.tasks.get(key)) and state.state == "cancelled":
                dvc.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield dvc
    finally:
        done.set()
