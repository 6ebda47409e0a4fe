"""What every stage does around its work, to make up for what DVC leaves open."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from restyle.artifacts import layout
from restyle.artifacts.disk import remove
from restyle.errors import RestyleError
from restyle.runtime import hub
from restyle.runtime.lifetime import end_with_parent, is_abandoned_draft

READS_RAW_DATA = "preprocess"
# These may change at any time.
USERS_INPUTS = {"config": layout.PARAMS, READS_RAW_DATA: layout.RAW, "corrections": layout.VERDICTS}


@contextmanager
def guarded(stage: str) -> Iterator[None]:
    """Be the stage's only writer, and fail if its inputs change while it runs.

    A killed `dvc` leaves its stage running and its locks open to the next one. And DVC reads a stage's inputs
    after the stage ends, so it would record a change in mid-run as done.
    """
    end_with_parent()
    hub.LOADED.clear()
    with _only_writer(stage):
        sweep_drafts(layout.DATA, layout.REPORTS, layout.RATINGS, layout.STATE)
        if stage == READS_RAW_DATA and "DVC_STAGE" in os.environ:  # for those who only ever run `dvc`
            from restyle.workspace.dvc_internals import hash_users_files_afresh

            hash_users_files_afresh()
        watched = USERS_INPUTS.get(stage)
        before = snapshot(watched) if watched else set()
        try:
            yield
        finally:  # a half-written file may be why the stage failed
            if watched and (changed := before ^ snapshot(watched)):
                file = min(changed)[0]
                raise RestyleError(
                    f"{file} changed while {stage} ran, so its result does not count. Run it again."
                )


def snapshot(place: Path) -> set[tuple[Path, int, int, int]]:
    """The path, size and times of every file at or under `place`. `cp -p` can keep all but the ctime."""
    stats = {path: path.stat() for path in (place, *place.rglob("*")) if path.is_file()}
    return {(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats.items()}


def sweep_drafts(*folders: Path) -> None:
    """Remove what killed writers left half-written, so that it fills no disk and is nobody's input."""
    for parent, subfolders, files in (level for folder in folders for level in os.walk(folder)):
        for name in subfolders + files:
            with suppress(FileNotFoundError):  # its writer finished, or another stage swept it
                if is_abandoned_draft(path := Path(parent, name)):
                    remove(path)


def _only_writer(stage: str) -> AcquireReturnProxy:
    lock = FileLock(layout.STATE / "locks" / f"{stage}.lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        print(f"{stage}: waiting for another process that runs this stage", file=sys.stderr, flush=True)
        return lock.acquire()
