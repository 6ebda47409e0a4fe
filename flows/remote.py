"""Training on Dask workers. DVC's locks know no hosts, so each has its own workspace; they share a remote."""

import os
import socket
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any

from prefect_dask import PrefectDaskClient

from restyle.artifacts import layout
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.cluster import dask_client, result_of
from restyle.flows.commands import Dvc, Listener
from restyle.flows.plan import Plan, system_trained_by
from restyle.flows.stages import run_plan_as_flow
from restyle.flows.worker import Job, run_job, training_hash
from restyle.workspace.dvc_internals import DVC_LOCK, default_remote, dvc_lock

LOCAL = "local"


def run_plan_on_dask(plan: Plan, workers: int, params: Params, scheduler: str) -> None:
    """Systems are indexed and trained on the cluster. The stages before and after them run here."""
    with (
        _shared_remote(needed=scheduler != LOCAL) as (remote, env),
        dask_client(workers) if scheduler == LOCAL else dask_client(scheduler=scheduler) as client,
    ):
        dvc = Dvc(Path.cwd(), env)
        run_plan_as_flow(plan, workers, dvc, Cluster(client, dvc, plan, params, remote))


class Cluster:
    def __init__(
        self, client: PrefectDaskClient, dvc: Dvc, plan: Plan, params: Params, remote: dict[str, Any]
    ) -> None:
        self._client, self._dvc, self._plan, self._params, self._remote = client, dvc, plan, params, remote
        self._futures: list[Any] = []

    def takes(self, stage: str) -> bool:
        system = system_trained_by(stage)
        if system in self._params.runs and self._params.training_of(system).folders:
            return False  # a worker lacks those
        return system is not None

    def run(self, stage: str, listener: Listener) -> None:
        if self._dvc.is_fresh(stage):  # what came before it ran again, and gave the same files
            return
        job = self._job(stage)
        self._dvc.run("push", *job.inputs)
        context = copy_context()  # the task's, which Dask's own thread lacks
        self._client.subscribe_topic(job.topic, lambda event: context.run(listener, event[1]))
        future = self._client.submit(
            run_job.with_options(task_run_name=f"{stage} on a worker"), job, pure=False
        )
        self._futures.append(future)
        try:
            result_of(future)
        finally:
            self._client.unsubscribe_topic(job.topic)
        # The worker pushed its run cache, in which DVC finds these inputs, and so fetches the outputs.
        self._dvc.run("repro", "--single-item", "--pull", stage, listener=listener)

    def stop(self) -> None:
        self._client.cancel(self._futures)

    def _job(self, stage: str) -> Job:
        with dvc_lock():  # other stages rewrite dvc.lock in place
            files = {str(path): path.read_bytes() for path in (layout.PIPELINE, DVC_LOCK, layout.PARAMS)}
        system = system_trained_by(stage)
        method = self._params.method_of(system) if system and system in self._params.runs else None
        return Job(
            stage=stage,
            inputs=self._plan.needs(stage),
            files=files,
            method=method,
            code_hash=training_hash(method),
            remote=self._remote,
            origin=f"{socket.gethostname()}:{Path.cwd()}",
            topic=uuid.uuid4().hex,
        )


@contextmanager
def _shared_remote(*, needed: bool) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """The default remote's settings, and what DVC's environment needs to use it."""
    if remote := default_remote():
        yield remote, {}
    elif needed:
        raise RestyleError(
            "--scheduler needs a DVC remote that every worker can reach: `dvc remote add -d shared URL`"
        )
    else:  # a folder will do, named in DVC's lowest layer of settings so that the user's stay as they are
        with tempfile.TemporaryDirectory(
            dir=layout.STATE.resolve(), prefix=f".partial-{os.getpid()}-"
        ) as folder:
            Path(folder, "config").write_text("[core]\nremote = local\n['remote \"local\"']\nurl = remote\n")
            yield {"url": str(Path(folder, "remote"))}, {"DVC_SYSTEM_CONFIG_DIR": folder}
