"""Whose `params.yaml` may say where text is sent.

A download can be laid out just like a workspace, so nothing inside a folder shows that it is the user's. The
workspaces that they have made or run are listed outside, in their state folder.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from restyle.artifacts.disk import write_text
from restyle.distillation.settings import TeacherConfig


def trust(root: Path, teacher: TeacherConfig) -> None:
    """For whoever makes a workspace or runs its pipeline. A read-only home stops neither."""
    with suppress(OSError):
        if teacher.endpoint and not _record(root).exists():
            write_text(_record(root), f"{root.resolve()}\n")


def trusted_teacher(root: Path, teacher: TeacherConfig) -> TeacherConfig:
    """The folder's settings if it is the user's workspace, and else the defaults, which name no endpoint."""
    return teacher if not teacher.endpoint or _record(root).exists() else TeacherConfig()


def _record(root: Path) -> Path:
    return user_state_path("restyle") / "workspaces" / hashlib.sha256(os.fsencode(root.resolve())).hexdigest()
