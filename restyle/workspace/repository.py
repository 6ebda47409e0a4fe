"""Setting up git and DVC in a workspace."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.errors import RestyleError
from restyle.runtime.git import ask_git, require_git, run_git

REPOSITORY_FILES = tuple(map(Path, (".git", ".gitignore", ".dvc", ".dvcignore")))
DEPLOYMENTS = Path("prefect.yaml")

# DVC takes `folder/*` to ignore the folder itself, and would not find the .dvc files in it. So `?*`.
_GITIGNORE = """\
/.restyle/
/data/?*
!/data/raw/
!/data/external/
/data/external/?*
!/data/external/*.dvc
/teacher-examples.csv
/ratings/?*
!/ratings/*.dvc
/reports/*
!/reports/metrics.json
/releases/
/dvc_plots/
"""
_DVCIGNORE = """\
# None of these is an input: compiled code, files still being written, and what editors leave behind.
__pycache__
.partial-*
.DS_Store
.~lock.*
~$*
.gitignore
.gitkeep
"""
_OUTDATED_IGNORES = {"/reports/", "/data/*"}  # of a release that kept all results out of git
_COMMITTED: tuple[str | Path, ...] = (
    *(
        ".dvc/config",
        ".dvc/.gitignore",
        ".dvcignore",
        ".gitignore",
        layout.RAW / ".gitignore",
        layout.ORIGINS,
    ),
    *(layout.PARAMS, layout.PIPELINE, DEPLOYMENTS, "dvc.lock", layout.REPORTS / "metrics.json"),
)
_POINTERS = (Path(), layout.ADDED, layout.RATINGS)  # where `dvc add` has left its files
_IDENTITY = ("-c", "user.name=restyle", "-c", "user.email=restyle@localhost", "-c", "commit.gpgsign=false")
_DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""


def initialise_repository(root: Path) -> None:
    """Quick when both are there."""
    require_git("DVC")
    # Inside a user's repository the workspace is a part of it, unless that repository ignores the folder.
    inside = ask_git(root, "rev-parse", "--git-dir") and not _is_ignored(root, "dvc.yaml")
    if not inside:
        run_git(root, "init", "--quiet")
    is_new = not (root / ".dvc").is_dir()
    if is_new or _OUTDATED_IGNORES.intersection(_lines(root / ".gitignore")):
        _renew(root / ".dvcignore", _DVCIGNORE)
        _renew(root / ".gitignore", _GITIGNORE)
    if is_new:
        _initialise_dvc(root)
        if not inside:
            with suppress(RestyleError):  # only `dvc exp` needs this commit
                commit_results(root, "Create the workspace", as_user=False)


def commit_results(root: Path, message: str, *, as_user: bool = True) -> None:
    """Only the workspace's own files, none of which holds a sentence. What else is staged stays staged."""
    links = [path.relative_to(root) for path in (root / layout.RAW).rglob("*") if path.is_symlink()]
    pointers = [path.relative_to(root) for folder in _POINTERS for path in (root / folder).glob("?*.dvc")]
    present = [str(name) for name in (*_COMMITTED, *links, *pointers) if os.path.lexists(root / name)]
    # One that the user's own rules ignore stays out.
    ours = [name for name in present if not _is_ignored(root, name)]
    literally = "--literal-pathspecs"
    run_git(root, literally, "add", "--", *ours)
    if run_git(root, literally, "diff", "--cached", "--name-only", "--", *ours):
        is_known = as_user and ask_git(root, "config", "user.name") and ask_git(root, "config", "user.email")
        identity = () if is_known else _IDENTITY
        run_git(root, literally, *identity, "commit", "--quiet", "-m", message, "--", *ours)


def _renew(path: Path, ours: str) -> None:
    dropped = {*ours.splitlines(), *_OUTDATED_IGNORES}
    write_text(path, "".join(f"{line}\n" for line in _lines(path) if line not in dropped) + ours)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", "surrogateescape").splitlines() if path.exists() else []


def _is_ignored(root: Path, name: str) -> bool:
    return ask_git(root, "check-ignore", "--quiet", name) is not None


def _initialise_dvc(root: Path) -> None:
    subdir = [] if (root / ".git").exists() else ["--subdir"]
    command = [sys.executable, "-m", "dvc", "init", "--quiet", *subdir]
    if (done := subprocess.run(command, cwd=root, capture_output=True, text=True)).returncode:
        raise RestyleError(f"DVC failed in {root}: {' '.join(done.stderr.split())}")
    (root / ".dvc" / "config").write_text(_DVC_CONFIG, encoding="utf-8")
