"""The commits of the workspace and of restyle itself."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts import layout
from restyle.runtime.git import ask_git

# A run rewrites these itself.
_RESULTS = ("dvc.lock", "reports/metrics.json")


class Commit(NamedTuple):
    hash: str
    has_changes: bool = False

    def __str__(self) -> str:
        return self.hash[:7] + ", with changes" * self.has_changes


def workspaces_commit() -> Commit | None:
    return _commit(Path.cwd(), layout.PARAMS)


def restyles_commit() -> Commit | None:
    """Of its checkout, or of the git URL that it was installed from."""
    origin = json.loads(distribution("restyle").read_text("direct_url.json") or "{}")
    if "vcs_info" in origin:
        return Commit(origin["vcs_info"]["commit_id"])
    return _commit(layout.PACKAGE.parent, Path(__file__).resolve())


def _commit(folder: Path, witness: Path) -> Commit | None:
    """None unless git tracks the witness, since the folder may just lie in someone else's repository."""
    if not (head := ask_git(folder, "ls-files", "--", str(witness)) and ask_git(folder, "rev-parse", "HEAD")):
        return None
    ignored = (f":!{name}" for name in _RESULTS)
    changes = ask_git(folder, "status", "--porcelain", "--untracked-files=no", "--", ".", *ignored)
    return Commit(head.decode().strip(), bool(changes))
