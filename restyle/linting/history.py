"""What a file held at a git ref."""

from pathlib import Path

from restyle.errors import RestyleError
from restyle.runtime.git import ask_git, require_git


class History:
    """At the commit where the branch left `ref`, so that what others have changed there since is not ours."""

    def __init__(self, ref: str) -> None:
        require_git("--since")
        found = ask_git(Path(), "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found is None:
            raise RestyleError(f"git knows no commit {ref!r} here. In CI, fetch it first.")
        commit = found.decode().strip()
        # A shallow clone may not reach back to the fork.
        self._commit = (ask_git(Path(), "merge-base", commit, "HEAD") or found).decode().strip()

    def content(self, path: Path) -> bytes | None:
        """None if the file is new."""
        path = path.resolve()
        return ask_git(path.parent, "cat-file", "blob", f"{self._commit}:./{path.name}")
