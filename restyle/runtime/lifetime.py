"""Telling whether a process lives, and not outliving the one that started us."""

import os
import re
import threading
import time
from pathlib import Path

import psutil

_POLL_SECONDS = 0.25
_CLOCK_SLACK_SECONDS = 2.0  # the kernel gives start times relative to a boot time in whole seconds
_DRAFT = re.compile(r"\.partial-(\d+)-")  # as `artifacts.disk.atomic` names them


def is_running(pid: int, since: float) -> bool:
    """Whether the process that had this id at the time `since` still runs. Ids are reused."""
    try:
        process = psutil.Process(pid)
        return process.create_time() <= since + _CLOCK_SLACK_SECONDS and _is_alive(process)
    except psutil.NoSuchProcess:
        return False


def is_abandoned_draft(path: Path) -> bool:
    """Whether a process that has since died left it half-written."""
    draft = _DRAFT.match(path.name)
    return draft is not None and not is_running(int(draft[1]), since=path.lstat().st_ctime)


def end_with_parent() -> None:
    """Exit as soon as the parent is gone, even if it was killed and could not tell us."""
    watched = psutil.Process().parents()[:2]
    if not (watched and _is_shell_command(watched[0])):
        del watched[1:]

    def watch() -> None:
        while all(map(_is_alive, watched)):
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="end-with-parent", daemon=True).start()


def _is_shell_command(process: psutil.Process) -> bool:
    """DVC starts a stage through `$SHELL -c`, and some shells stay between the two."""
    try:
        return process.name().endswith("sh") and process.cmdline()[-2:-1] == ["-c"]
    except psutil.Error:
        return False


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
