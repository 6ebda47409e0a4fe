"""What every stage does around its work, to make up for what DVC leaves open."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from restyle.artifacts import layout
from restyle.errors import RestyleError
from restyle.runtime.lifetime import end_with_parent, is_running

READS_RAW_DATA = "preprocess"

_DRAFT = re.compile(r"\.partial-(\d+)-")  # as `files.atomic` names them


@contextmanager
def guarded(stage: str) -> Iterator[None]:
    """Be the stage's only writer, and fail if its inputs change while it runs.

    A killed `dvc` leaves its stage running and its locks open to the next one. And DVC reads a stage's inputs
    after the stage ends, so it would record a change in mid-run as done.
    """
    end_with_parent()
    settings = layout.PARAMS.read_bytes()
    with _only_writer(stage):
        sweep_drafts(layout.DATA, layout.REPORTS, layout.STATE)
        if stage == READS_RAW_DATA and "DVC_STAGE" in os.environ:  # for those who only ever run `dvc`
            from restyle.workspace.dvc_internals import hash_users_files_afresh

            hash_users_files_afresh()
        raw = snapshot(layout.RAW) if stage == READS_RAW_DATA else None
        try:
            yield
        finally:  # a half-written file may be why the stage failed
            if raw is not None and (changed := raw ^ snapshot(layout.RAW)):
                raise _changed_in_mid_run(min(changed)[0], stage)
        if layout.PARAMS.read_bytes() != settings and (key := _changed_setting(settings)):
            raise _changed_in_mid_run(f"the setting {key}", stage)


def snapshot(folder: Path) -> set[tuple[Path, int, int, int]]:
    """The path, size and times of every file under `folder`. `cp -p` can keep all but the ctime."""
    stats = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    return {(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats.items()}


def sweep_drafts(*folders: Path) -> None:
    """Remove what killed writers left half-written, so that it fills no disk and is nobody's input."""
    for parent, subfolders, files in (level for folder in folders for level in os.walk(folder)):
        for draft in filter(None, map(_DRAFT.match, subfolders + files)):
            path = Path(parent, draft.string)
            with suppress(FileNotFoundError):  # its writer finished, or another stage swept it
                if is_running(int(draft[1]), since=path.lstat().st_ctime):
                    continue
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()


@contextmanager
def _only_writer(stage: str) -> Iterator[None]:
    lock = FileLock(layout.STATE / "locks" / f"{stage}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"{stage}: waiting for another process that runs this stage", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _changed_setting(before: bytes) -> str | None:
    """A setting that this stage depends on and that has changed. Others may be edited freely."""
    if "DVC_STAGE" not in os.environ:
        return None
    from restyle.workspace.dvc_internals import settings_of

    try:
        old, new = yaml.safe_load(before), yaml.safe_load(layout.PARAMS.read_bytes())
        keys = settings_of(os.environ["DVC_STAGE"])
    except (yaml.YAMLError, RestyleError) as error:
        raise _changed_in_mid_run(layout.PARAMS, os.environ["DVC_STAGE"]) from error
    return next((key for key in keys if _value(old, key) != _value(new, key)), None)


def _value(settings: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def _changed_in_mid_run(what: object, stage: str) -> RestyleError:
    return RestyleError(f"{what} changed while {stage} ran, so its result does not count. Run it again.")
