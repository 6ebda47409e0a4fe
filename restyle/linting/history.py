"""What a file held at a git ref."""

import os
import subprocess
from pathlib import Path

from restyle.errors import RestyleError


class History:
    """At the commit where the branch left `ref`, so that what others have changed there since is not ours."""

    def __init__(self, ref: str) -> None:
        found = _git(Path(), "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found is None:
            raise RestyleError(f"git knows no commit {ref!r} here. In CI, fetch it first.")
        commit = found.decode().strip()
        # A shallow clone may not reach back to the fork.
        self._commit = (_git(Path(), "merge-base", commit, "HEAD") or found).decode().strip()

    def content(self, path: Path) -> bytes | None:
        """None if the file is new."""
        path = path.resolve()
        return _git(path.parent, "cat-file", "blob", f"{self._commit}:./{path.name}")


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=_environment())
    except FileNotFoundError as error:
        raise RestyleError("--since needs git, which is not installed") from error
    return None if done.returncode else done.stdout


def _environment() -> dict[str, str]:
    """In a hook, git names its folder in a way that holds only at the top of the repository."""
    return {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
