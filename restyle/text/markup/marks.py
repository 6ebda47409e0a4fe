"""The part that each character of a text plays."""

import re
from collections.abc import Iterator
from enum import IntEnum


class Kind(IntEnum):
    """Where two parsers mark one character, the later kind here holds."""

    PROSE = 0
    INLINE = 1  # a sentence is read through it, as through `**` or `<b>`
    OPAQUE = 2  # stands in a sentence as a word does, and is never read: code, an image
    BLOCK = 3  # ends a sentence: a list marker, `</p>`, a script


_RUN = re.compile(rb"\x01++|\x02++|\x03++")
_AT_LEAST = {kind: bytes(max(kind, byte) for byte in range(256)) for kind in Kind}


class Marks:
    def __init__(self, length: int) -> None:
        self._kinds = bytearray(length)
        self.escapes: dict[int, tuple[int, str]] = {}  # by its start, each one's end and what it stands for
        self.block_ends: set[int] = set()  # of paragraphs and headings, which the next line does not continue

    def mark(self, start: int, end: int, kind: Kind) -> None:
        self._kinds[start:end] = self._kinds[start:end].translate(_AT_LEAST[kind])

    def is_prose(self, start: int, end: int) -> bool:
        return not any(self._kinds[start:end])

    def is_block(self, place: int) -> bool:
        return self._kinds[place] == Kind.BLOCK

    def runs(self) -> Iterator[tuple[int, int, Kind]]:
        """Of all that is not prose."""
        return ((*run.span(), Kind(run[0][0])) for run in _RUN.finditer(self._kinds))

    def prose_of(self, text: str) -> str:
        """With spaces for code, blocks' markup and escapes, which are not the next parser's to read."""
        kept = [
            " " if kind > Kind.INLINE and character != "\n" else character
            for character, kind in zip(text, self._kinds, strict=True)
        ]
        for start, (end, _) in self.escapes.items():
            kept[start:end] = " " * (end - start)
        return "".join(kept)
