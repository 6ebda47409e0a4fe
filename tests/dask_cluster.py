"""A real `dask scheduler` and `dask worker`s on loopback, each in a folder of its own."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

PATIENCE = 180


class Cluster:
    def __init__(self, root):
        self.root = root
        self.workers = []
        self.folders = []
        self.scheduler = self._start(root / "scheduler", "scheduler", "--port=0", "--scheduler-file=at.json")
        self.address = None

    def wait_for_scheduler(self):
        deadline = time.monotonic() + PATIENCE
        while self.address is None:
            assert self.scheduler.poll() is None, (self.root / "scheduler/log").read_text()
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.2)
            with suppress(FileNotFoundError, json.JSONDecodeError):
                self.address = json.loads((self.root / "scheduler/at.json").read_text())["address"]

    def wait_for_workers(self):
        from distributed import Client

        if alive := sum(worker.poll() is None for worker in self.workers):
            with Client(self.address, set_as_default=False) as client:
                client.wait_for_workers(alive, timeout=PATIENCE)

    def add_worker(self):
        """Start one without a nanny, so that it stays dead once it is killed."""
        folder = self.root / f"worker-{len(self.workers)}"
        options = "--nthreads=1", "--no-nanny", "--memory-limit=0", f"--local-directory={folder}"
        self.workers.append(self._start(folder, "worker", self.address, f"--name={folder.name}", *options))
        self.folders.append(folder)

    def kill_worker(self, index):
        kill(self.workers[index])

    def _start(self, folder, *arguments):
        folder.mkdir(parents=True)
        loopback = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
        with (folder / "log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *loopback],
                cwd=folder,
                env=os.environ | {"PREFECT_HOME": str(folder / "prefect"), "OMP_NUM_THREADS": "1"},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


def kill(process):
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def dask_cluster(root, workers=2):
    cluster = Cluster(root)
    try:
        cluster.wait_for_scheduler()
        for _ in range(workers):
            cluster.add_worker()
        cluster.wait_for_workers()
        yield cluster
    finally:
        for process in (*cluster.workers, cluster.scheduler):
            kill(process)
