"""Gzipped files, and how far any packed file may unpack."""

import gzip
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from restyle.errors import RestyleError
from restyle.files.watching import open_watched

MEGABYTE = 1 << 20

_ALWAYS_UNPACKED = 32 * MEGABYTE
_MOST_GROWTH = 100  # times; real tables pack to between a third and a thirtieth
_GZIP_SIGNATURE = b"\x1f\x8b"


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".gzip") else path


def suffix_of(path: Path) -> str:
    """`.csv` for `Reviews.CSV.gz`."""
    return unpacked_name(path).suffix.lower()


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_GZIP_SIGNATURE)) == _GZIP_SIGNATURE


def check_growth(path: Path, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, _MOST_GROWTH * path.stat().st_size):
        raise RestyleError(
            f"{path} unpacks to over {_MOST_GROWTH} times its size, which is the limit: "
            "if it is a real table, save it as plain CSV"
        )


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Gzip goes by its signature, since browsers unpack a download and leave its name as it was."""
    with open_watched(path, path) as file:
        if not file.peek().startswith(_GZIP_SIGNATURE):
            yield file
            return
        with tempfile.TemporaryFile() as copy:  # the readers seek, which gzip does slowly
            try:
                with gzip.open(file) as packed:
                    while block := packed.read(MEGABYTE):
                        copy.write(block)
                        check_growth(path, copy.tell())
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise RestyleError(f"{path} is damaged or cut short: {error}") from error
            copy.seek(0)
            yield copy
