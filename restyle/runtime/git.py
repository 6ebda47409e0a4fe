"""Running git."""

import os
import shutil
import subprocess
from pathlib import Path

from restyle.errors import RestyleError

# In a hook, git sets these in a way that holds only at the top of that hook's repository.
_OF_A_HOOK = ("GIT_DIR", "GIT_INDEX_FILE")


def require_git(needed_by: str) -> None:
    if shutil.which("git") is None:
        raise RestyleError(f"git is not installed, and {needed_by} needs it")


def run_git(folder: Path, *arguments: str) -> bytes:
    """Its output. A failure is an error."""
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, env=environment)
    except FileNotFoundError:
        raise RestyleError("git is not installed") from None
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise RestyleError(f"git failed in {folder}: {cause}")
    return done.stdout


def ask_git(folder: Path, *arguments: str) -> bytes | None:
    """Its output, or None if it fails, which is how it says no."""
    try:
        return run_git(folder, *arguments)
    except RestyleError:
        return None
