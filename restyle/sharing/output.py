"""The folder that an export goes into. One that is there is filled, and never replaced.

A shell may be in it, a link may lead to it, or it may be a mount point.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from restyle.errors import RestyleError, describe_os_error
from restyle.rewriting.folder import MANIFEST
from restyle.runtime.lifetime import is_abandoned_draft


def check_output(output: Path) -> None:
    with _write_errors(output):
        try:
            entries = [path for path in output.iterdir() if path.name != "lost+found"]  # a new disk has that
        except FileNotFoundError:
            return
        except NotADirectoryError:
            if not output.exists():
                raise
            entries = [output]
        if not all(map(_is_abandoned, entries)):
            raise RestyleError(f"{output} is there already: give a new or empty folder")


@contextmanager
def staging_folder(output: Path) -> Iterator[Path]:
    """Yield a folder whose files move into `output` if the block succeeds. Otherwise all is as it was."""
    folder = Path(os.path.realpath(output))
    with _write_errors(output), ExitStack() as undo:
        for level in (*reversed(folder.parents), folder):
            if not level.exists():
                level.mkdir()
                undo.callback(level.rmdir)
        for path in filter(_is_abandoned, list(folder.iterdir())):
            shutil.rmtree(path)
        draft = folder / f".partial-{os.getpid()}-export"
        draft.mkdir()
        undo.callback(shutil.rmtree, draft)
        yield draft
        for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):  # which makes it a model
            undo.callback(path.rename(folder / path.name).rename, path)
        draft.rmdir()
        undo.pop_all()


def _is_abandoned(path: Path) -> bool:
    """Whether it is the draft of an export that was killed."""
    return path.name.endswith("-export") and is_abandoned_draft(path)


@contextmanager
def _write_errors(output: Path) -> Iterator[None]:
    """The error would name a file that was being copied, or a draft, and not the output."""
    try:
        yield
    except OSError as error:
        cause = describe_os_error(OSError(error.errno, error.strerror)) if error.errno else error
        raise RestyleError(f"cannot write {output}: {cause}") from error
