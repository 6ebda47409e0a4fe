"""Bytes to text, in the encodings that editors and spreadsheets save."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from restyle.errors import RestyleError

_BLOCK_BYTES = 1 << 20


def decode(data: bytes, name: object = "the input") -> str:
    return data.decode(_encoding(data, name))


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a file of any size, with its line ends as they are."""
    with path.open(encoding=_encoding(_telling_block(path), path), newline="") as file:
        try:
            yield file
        except UnicodeDecodeError as error:
            raise RestyleError(f"{path} mixes text encodings: save all of it as UTF-8") from error


def _encoding(data: bytes, name: object) -> str:
    # People's text may look as chaotic as it likes: there is no threshold, and valid UTF-8 is UTF-8.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda candidate: candidate.encoding != "utf_8", default=None)
    if match is None:
        raise RestyleError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return "utf-8-sig" if match.bom and match.encoding == "utf_8" else match.encoding


def _telling_block(path: Path) -> bytes:
    """The first block with more than ASCII in it, ending on a whole character."""
    with path.open("rb") as file:
        while block := bytearray(file.read(_BLOCK_BYTES)):
            if not block.isascii():
                while (len(block) % 2 or block[-1] > 0x7F) and (byte := file.read(1)):
                    block += byte
                break
    return bytes(block)
