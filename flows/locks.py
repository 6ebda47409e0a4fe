"""One run at a time in a workspace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from restyle.artifacts import layout
from restyle.errors import RestyleError


@contextmanager
def exclusive(activity: str) -> Iterator[None]:
    """Hold the workspace's lock on `activity`. The system frees it when its holder dies."""
    lock, holder = FileLock(layout.STATE / f"{activity}.lock"), layout.STATE / f"{activity}.pid"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = ""
        with suppress(OSError, ValueError):
            who = f" (process {int(holder.read_text())})"
        raise RestyleError(
            f"another {activity} is active in this workspace{who}. Wait for it to end, or stop it."
        ) from None
    try:
        holder.write_text(str(os.getpid()))
        yield
    finally:
        lock.release()
