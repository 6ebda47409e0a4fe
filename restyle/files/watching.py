"""Noticing that a file changes while it is read, which would otherwise give a shorter or mixed result."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from restyle.errors import RestyleError


class _WatchedFile(io.FileIO):
    """Checks after every read, so that no byte of a changed file is passed on."""

    def __init__(self, file: Path | int, name: object) -> None:
        super().__init__(file if isinstance(file, int) else str(file), closefd=not isinstance(file, int))
        self._shown_name, self._opened_version = name, self._version()

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self.check()
        return count

    def readall(self) -> bytes:
        content = super().readall()
        self.check()
        return content

    def check(self) -> None:
        if self._version() != self._opened_version:
            raise RestyleError(
                f"{self._shown_name} changed while it was being read: "
                "run the command again when nothing is writing to it"
            )

    def _version(self) -> tuple[int, int, int] | None:
        """`cp -p` can put back the size and the modification time, but not the change time."""
        status = os.fstat(self.fileno())
        return (
            (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if stat.S_ISREG(status.st_mode) else None
        )


@contextmanager
def open_watched(file: Path | int, name: object) -> Iterator["io.BufferedReader[Any]"]:
    """`file` is a path, or a descriptor that stays open."""
    raw = _WatchedFile(file, name)
    with io.BufferedReader(raw) as buffered:
        try:
            yield buffered
        except RestyleError:
            if not raw.closed:
                raw.check()  # a parser may have taken the change for damage
            raise


def file_behind(stream: IO[Any]) -> int | None:
    """The descriptor of a standard stream, if the shell redirected it to an ordinary file."""
    try:
        return stream.fileno() if stat.S_ISREG(os.fstat(stream.fileno()).st_mode) else None
    except io.UnsupportedOperation:
        return None
