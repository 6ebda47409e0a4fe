"""Child processes that cannot outlive us, however we end.

A child leads its own process group and reads a pipe that only we hold. When the pipe closes, because we
closed it or died, the child kills its group: itself and all that it started.
"""

import os
import runpy
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from restyle.runtime.garbage import collect_seldom


@contextmanager
def child(module: str, *arguments: str, env: Mapping[str, str], **options: Any) -> Iterator[subprocess.Popen]:
    """Run `python -m module` for the length of the block, with `env` added to our environment."""
    # Stages call `python`, which must be this one even if its environment is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, module, *arguments],
        env={**os.environ, "PATH": path, **env},
        stdin=subprocess.PIPE,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            kill(process)


def kill(process: subprocess.Popen) -> None:
    with suppress(ProcessLookupError, PermissionError):  # the group is gone; macOS says so with the second
        os.killpg(process.pid, signal.SIGKILL)


def _end_with_pipe() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_with_pipe, daemon=True).start()
    collect_seldom()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
