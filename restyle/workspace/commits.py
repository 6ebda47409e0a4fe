"""The commits of the workspace and of restyle itself."""

import json
import subprocess
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts import layout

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
    if not (head := _git(folder, "ls-files", "--", str(witness)) and _git(folder, "rev-parse", "HEAD")):
        return None
    ignored = (f":!{name}" for name in _RESULTS)
    return Commit(
        head, bool(_git(folder, "status", "--porcelain", "--untracked-files=no", "--", ".", *ignored))
    )


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "--no-optional-locks", *arguments], cwd=folder, capture_output=True)
    except FileNotFoundError:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()
