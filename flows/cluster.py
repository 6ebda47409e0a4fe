"""A Dask cluster to work on: one on this machine that listens on loopback only, or an existing one."""

import logging
import os
import signal
import threading
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from multiprocessing import resource_tracker
from typing import Any

import distributed
from dask.system import CPU_COUNT
from distributed.comm import CommClosedError
from prefect_dask import PrefectDaskClient

from restyle.errors import RestyleError, warn
from restyle.flows.prefect_internals import current_settings, reaches_api

CONNECT_SECONDS = 10
CHECK_SECONDS = 15
WORKER_SECONDS = 60  # how long a cluster may be without workers before we give up
SILENT_SECONDS = 60  # how long a worker may go without a heartbeat before its tasks go to others

_LOST = "the connection to the Dask cluster was lost"


@contextmanager
def dask_client(workers: int | None = None, scheduler: str | None = None) -> Iterator[PrefectDaskClient]:
    """Connect to `scheduler`, or else start `workers` local processes (by default, one a core)."""
    if workers is not None and scheduler is not None:
        raise RestyleError("give --workers or --scheduler, not both: a scheduler brings its own workers")
    if workers is not None and workers < 1:
        raise RestyleError(f"--workers must be at least 1, not {workers}")
    # Dask logs a traceback for each fault that it recovers from; the others reach us as exceptions.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if scheduler is None:
            with _ctrl_c_held_back():
                cluster = stack.enter_context(_local_cluster(workers or CPU_COUNT))
            client = stack.enter_context(PrefectDaskClient(cluster, set_as_default=False))
        else:
            client = stack.enter_context(_connect(scheduler))
        stack.enter_context(_dropping_silent_workers(client))
        try:
            if scheduler is not None:
                _check_versions(client)
            _check_prefect_api(client)
            yield client
        except Exception as error:
            # A client without its scheduler fails in many ways, depending on what it was doing.
            if client.status != "running" or isinstance(error, CommClosedError):
                raise RestyleError(_LOST) from error
            raise


def task_slots(client: distributed.Client) -> int:
    """How many tasks the workers that are alive can run at once."""
    return sum(client.nthreads().values())


def result_of(future: distributed.Future) -> Any:
    """Wait for a task. Dask runs it again if its worker dies, but would wait for ever if none is left."""
    while True:
        try:
            # Even a finished task needs the timeout: its result is lost if its worker dies now.
            return future.result(timeout=CHECK_SECONDS)
        except TimeoutError:
            if future.status == "error":  # the task's own
                raise
        except distributed.KilledWorker as error:
            raise RestyleError("every Dask worker that tried a task died, perhaps out of memory") from error
        except (CancelledError, CommClosedError) as error:
            raise RestyleError(_LOST) from error
        _wait_for_a_worker(future.client)


@contextmanager
def _dropping_silent_workers(client: distributed.Client) -> Iterator[None]:
    """A stopped or frozen worker keeps its connection, and Dask waits up to ten minutes for it."""
    done = threading.Event()

    def watch() -> None:
        checks: Counter[tuple[str, float]] = Counter()  # how many have found each worker's last heartbeat
        while not done.wait(CHECK_SECONDS):
            with suppress(Exception):  # whoever uses the client reports a lost scheduler
                workers = client.sync(client.scheduler.identity)["workers"]
                heartbeats = [(address, worker["last_seen"]) for address, worker in workers.items()]
                checks = Counter({heartbeat: checks[heartbeat] + 1 for heartbeat in heartbeats})
                for (address, _), count in checks.items():
                    if (count - 1) * CHECK_SECONDS >= SILENT_SECONDS:
                        _drop(client, address)

    threading.Thread(target=watch, name="drop-silent-workers", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _drop(client: distributed.Client, address: str) -> None:
    """Unless it has another client's task, which may only be holding the interpreter's lock."""
    if all(key in client.futures for key in client.processing([address])[address]):
        client.sync(client.scheduler.unregister, address=address, stimulus_id=f"restyle-silent-{time.time()}")
        warn(f"the Dask worker {address} stopped answering, and is left out")


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A terminal sends it to workers too, and each would print a traceback. They inherit this signal mask."""
    resource_tracker.ensure_running()  # which would lift the mask if it started later
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _local_cluster(workers: int) -> distributed.LocalCluster:
    # Workers are processes, since in-process ones find their address by a socket toward the internet.
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # Dask would pause, for good, a worker whose model outgrows its share
        silence_logs=logging.CRITICAL,
    )


def _connect(address: str) -> PrefectDaskClient:
    if not address.strip():  # Dask would start a cluster of its own
        raise RestyleError("--scheduler is empty; give an address like tcp://HOST:8786")
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return PrefectDaskClient(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise RestyleError(f"{address!r} is not a scheduler's address, like tcp://HOST:8786") from error
    except OSError as error:
        raise RestyleError(f"no Dask scheduler answers at {address}") from error


def _check_versions(client: distributed.Client) -> None:
    """Name what somebody else's cluster lacks now, rather than let every task fail on it."""
    ours = version("restyle")
    _wait_for_a_worker(client)
    try:
        versions = {client.scheduler.address: client.run_on_scheduler(version, "restyle")}
        versions |= client.run(version, "restyle")
    except PackageNotFoundError as error:
        raise RestyleError(f"install restyle {ours} on the Dask scheduler and every worker") from error
    for address, theirs in versions.items():
        if theirs != ours:
            raise RestyleError(f"{address} has restyle {theirs} and this machine has {ours}")


def _check_prefect_api(client: distributed.Client) -> None:
    if url := os.environ.get("PREFECT_API_URL"):
        for address, reached in client.run(reaches_api, current_settings()).items():
            if not reached:
                raise RestyleError(
                    f"the worker {address} cannot reach Prefect at {url}; "
                    "set PREFECT_API_URL to a server that every worker can reach"
                )


def _wait_for_a_worker(client: distributed.Client) -> None:
    deadline = time.monotonic() + WORKER_SECONDS
    while not task_slots(client):
        if time.monotonic() > deadline:
            raise RestyleError(
                f"the Dask scheduler at {client.scheduler.address} has had no workers for {WORKER_SECONDS} s"
            )
        time.sleep(0.5)
