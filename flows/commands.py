"""Running `dvc` commands: what they print, why they failed, and stopping them."""

import errno
import os
import re
import subprocess
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from restyle.errors import RestyleError, describe_os_error
from restyle.flows.children import child, kill

Listener = Callable[[str], None]

_BOOKKEEPING = re.compile(
    r"\s*$|Running stage |> |(Generating|Updating) lock file|To track the changes|\tgit add "
    r"|To enable auto staging|\tdvc config |Use `dvc push`|WARNING: Process .* had been killed"
)
_DISK_FULL = re.compile(f"{os.strerror(errno.ENOSPC)}|{os.strerror(errno.EDQUOT)}|disk is full")


class Crash(RestyleError):
    """A process was killed or met a bug. Unlike a user's fault, that may pass on another try."""


class Dvc:
    """Runs DVC in one workspace, from any number of threads."""

    def __init__(self, root: Path, env: Mapping[str, str] | None = None) -> None:
        self._root, self._env = root, {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", **(env or {})}
        self._running: set[subprocess.Popen] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, *arguments: str, listener: Listener = lambda line: None, stdout: bool = True) -> None:
        """Run a command to its end, handing `listener` each line that is worth showing."""
        with child(
            "dvc",
            "--wait-for-lock",
            *arguments,
            env=self._env,
            cwd=self._root,
            stdout=subprocess.PIPE if stdout else subprocess.DEVNULL,
            stderr=subprocess.STDOUT if stdout else subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            with self._lock:
                if self._stopped:
                    raise RestyleError("the run was stopped")
                self._running.add(process)
            try:
                faults = _follow(process, listener)
            finally:
                with self._lock:
                    self._running.remove(process)
        if self._stopped:
            raise RestyleError("the run was stopped")
        if process.returncode:
            raise _explain(faults, process.returncode)

    def is_fresh(self, stage: str) -> bool:
        lines: list[str] = []
        self.run("status", "--json", stage, listener=lines.append)
        return lines[-1:] == ["{}"]

    def stop(self) -> None:
        """Kill the commands that are running, with their stages, and start no more."""
        with self._lock:
            self._stopped = True
            for process in self._running:
                kill(process)


def _follow(process: subprocess.Popen, listener: Listener) -> list[str]:
    faults = []
    for line in map(str.rstrip, process.stdout or process.stderr or ()):
        if line.startswith(("error: ", "ERROR: ")) or _DISK_FULL.search(line):
            faults.append(line)
        elif not _BOOKKEEPING.match(line):
            listener(line)
    process.wait()
    return faults


def _explain(faults: list[str], status: int) -> RestyleError:
    """Our stages say `error: ` for a user's fault, and DVC says `ERROR: `."""
    if ours := [line for line in faults if line.startswith("error: ")]:
        return RestyleError(ours[-1].removeprefix("error: "))
    if any(map(_DISK_FULL.search, faults)):
        return RestyleError(describe_os_error(OSError(errno.ENOSPC, "")))
    if not faults:
        return Crash(f"dvc ended with status {status}")
    kind = Crash if "failed to run: " in faults[-1] else RestyleError
    return kind(faults[-1].removeprefix("ERROR: "))
