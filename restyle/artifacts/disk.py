"""Writing so that a crash leaves the old file or the new one, never half of either."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from restyle.errors import RestyleError


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path beside `target`. The file or folder written there replaces it if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_of(target)
    try:
        yield draft
        if draft.is_dir() and target.is_dir():
            shutil.rmtree(target)
        draft.replace(target)
    finally:
        remove(draft)


@contextmanager
def durable(target: Path) -> Iterator[Path]:
    """`atomic` for a file that cannot be made again, and so must outlast a power cut too."""
    with atomic(target) as draft:
        yield draft
        fsync(draft)
    fsync(target.parent)


def fsync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _draft_of(target: Path) -> Path:
    draft = target.with_name(f".partial-{os.getpid()}-{target.name}")
    remove(draft)  # left by a killed process that had our id
    return draft


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


@contextmanager
def overwritten(path: Path) -> Iterator[Path]:
    """`atomic` for a user's file. One that is there already keeps its permissions, and a link stays one."""
    with atomic(path.resolve()) as draft:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)


@contextmanager
def rewritten(path: Path, content: bytes) -> Iterator[Path]:
    """`overwritten` for a file that was read as `content`, so that nobody's change since then is lost."""
    with overwritten(path) as draft:
        yield draft
        if path.read_bytes() != content:
            raise RestyleError(f"{path} was changed meanwhile, and is left as it is: try again")


def write_text(path: Path, text: str) -> None:
    with overwritten(path) as draft:
        draft.write_text(text, "utf-8", "surrogateescape")


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as draft:
        draft.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def write_link(path: Path, target: Path | str) -> None:
    if not path.is_symlink() or path.readlink() != Path(target):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_of(path)
        draft.symlink_to(target)
        draft.replace(path)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
