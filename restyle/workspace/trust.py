"""Whose `params.yaml` may say where text is sent.

A download can be laid out just like a workspace, so nothing inside a folder shows that it is the user's. The
workspaces that they have made or run are listed outside, in their state folder.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from restyle.storage.disk import write_text
from restyle.teaching.settings import TeacherConfig
from restyle.workspace import layout


def trust(root: Path, teacher: TeacherConfig) -> None:
    """For whoever makes a workspace or runs its pipeline. A read-only home stops neither."""
    with suppress(OSError):
        if teacher.endpoint and not _record(root).exists():
            write_text(_record(root), f"{root.resolve()}\n")


def trusted_teacher(root: Path, teacher: TeacherConfig) -> TeacherConfig:
    """The folder's settings if it is the user's workspace, and else the defaults, which name no endpoint."""
    if teacher.endpoint and not _record(root).exists():
        if not _was_run_before_the_list(root):
            return TeacherConfig()
        trust(root, teacher)
    return teacher


def _record(root: Path) -> Path:
    return user_state_path("restyle") / "workspaces" / hashlib.sha256(os.fsencode(root.resolve())).hexdigest()


def _was_run_before_the_list(root: Path) -> bool:
    """DVC keeps its own record. A pull leaves one too, but brings no answers."""
    if not (root / layout.ANSWERS).exists():
        return False
    from restyle.workspace.dvc_internals import has_written_outputs

    return has_written_outputs(root.resolve())
