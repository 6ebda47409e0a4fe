"""Setting up git and DVC in a workspace."""

import shutil
import subprocess
import sys
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.errors import RestyleError

REPOSITORY_FILES = tuple(map(Path, (".git", ".gitignore", ".dvc", ".dvcignore")))

_GITIGNORE = """\
/.restyle/
/data/*
!/data/raw/
!/data/external/
/data/external/*
!/data/external/*.dvc
/teacher-examples.csv
/ratings/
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
_OUTDATED_IGNORE = "/reports/"  # marks the file of a release that kept all results out of git
_DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""


def initialise_repository(root: Path) -> None:
    """Quick when both are there."""
    if shutil.which("git") is None:
        raise RestyleError("git is not installed, and DVC needs it")
    # Inside a user's repository the workspace is a part of it, unless that repository ignores the folder.
    inside = _git(root, "rev-parse", "--git-dir") and not _git(root, "check-ignore", "--quiet", "dvc.yaml")
    if not inside:
        _run(root, "git", "init", "--quiet")
    is_new = not (root / ".dvc").is_dir()
    if is_new or _OUTDATED_IGNORE in _lines(root / ".gitignore"):
        _renew(root / ".dvcignore", _DVCIGNORE)
        _renew(root / ".gitignore", _GITIGNORE)
    if is_new:
        subdir = [] if (root / ".git").exists() else ["--subdir"]
        _run(root, sys.executable, "-m", "dvc", "init", "--quiet", *subdir)
        (root / ".dvc" / "config").write_text(_DVC_CONFIG, encoding="utf-8")
        if not inside:
            _first_commit(root)


def _first_commit(root: Path) -> None:
    """`dvc exp` needs a commit. It holds our own files and links but no data, and needs no git identity."""
    links = [path.relative_to(root) for path in (root / layout.RAW).rglob("*") if path.is_symlink()]
    ours = [".dvc", ".dvcignore", ".gitignore", layout.PIPELINE, layout.PARAMS, layout.ORIGINS, *links]
    ours.append(layout.RAW / ".gitignore")
    present = [name for name in map(str, ours) if (root / name).exists()]
    _git(root, "--literal-pathspecs", "add", "--", *present)
    identity = ("-c", "user.name=restyle", "-c", "user.email=restyle@localhost")
    _git(root, *identity, "commit", "--quiet", "--no-gpg-sign", "-m", "Create the workspace")


def _renew(path: Path, ours: str) -> None:
    dropped = {*ours.splitlines(), _OUTDATED_IGNORE}
    write_text(path, "".join(f"{line}\n" for line in _lines(path) if line not in dropped) + ours)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", "surrogateescape").splitlines() if path.exists() else []


def _git(root: Path, *arguments: str) -> bool:
    """Whether it succeeded."""
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False).returncode == 0


def _run(root: Path, *command: str) -> None:
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RestyleError(f"cannot set up git and DVC in {root}: {' '.join(result.stderr.split())}")
