"""When the report was made, and from which commits."""

import subprocess
from datetime import UTC, datetime
from pathlib import Path

from restyle.artifacts import layout


def stamp() -> dict[str, str]:
    """By heading. It has the day but no time, so that a rerun gives the same page."""
    here = Path(__file__).resolve()
    workspace, code = _commit(Path.cwd(), layout.PARAMS), _commit(here.parents[2], here)
    found = {"Made": datetime.now(UTC).date().isoformat(), "Commit": workspace or "none"}
    return found | ({"restyle's commit": code} if code and code != workspace else {})


def _commit(folder: Path, witness: Path) -> str | None:
    """None unless git tracks the witness, since the folder may just lie in someone else's repository."""
    commit = _git(folder, "ls-files", "--", str(witness)) and _git(folder, "rev-parse", "--short", "HEAD")
    if not commit:
        return None
    # The run that makes the report rewrites dvc.lock.
    is_changed = _git(folder, "status", "--porcelain", "--untracked-files=no", "--", ".", ":!dvc.lock")
    return commit + ", with changes" * bool(is_changed)


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "--no-optional-locks", *arguments], cwd=folder, capture_output=True)
    except FileNotFoundError:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()
