"""A file's bytes and the texts in them. An edit is made only if the file then reads as it should."""

import difflib
import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from restyle.artifacts.disk import rewritten
from restyle.errors import RestyleError
from restyle.files.packing import MEGABYTE
from restyle.files.reading import checked_lines, codec_named, decoding, encoding_of, marked_encoding
from restyle.formats.registry import Format, format_of
from restyle.formats.segment import Malformed, Segment, line_at
from restyle.linting.refilling import refilled
from restyle.linting.walking import from_top
from restyle.results import Edit, edited

Changes = Mapping[Segment, Sequence[Edit]]  # of each one's text

LARGEST = 8 * MEGABYTE

_BOM = "\ufeff"
_DECLARED = re.compile(
    rb"""(?:<\?xml[^>]{0,99}encoding|(?:<meta[^>]{0,99}|"Content-Type:[^"]{0,99})charset)\s*=\s*["']?([\w-]++)""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    format: Format
    content: bytes
    encoding: str
    mark: str  # of its byte order
    source: str
    segments: Sequence[Segment]

    @classmethod
    def read(cls, path: Path, encoding: str | None) -> Self:
        kind = format_of(path)
        if path.stat().st_size > LARGEST:
            raise RestyleError(f"{path} is larger than the limit of {LARGEST // MEGABYTE} MB")
        content = path.read_bytes()
        declared = _declared(content) if kind.names_encoding else None
        return cls.of(path, content, marked_encoding(content) or encoding or declared or encoding_of(path))

    @classmethod
    def of(cls, path: Path, content: bytes, encoding: str) -> Self:
        text = "".join(checked_lines(decoding(io.BytesIO(content), encoding), path, LARGEST))
        kind, source = format_of(path), text.removeprefix(_BOM)
        try:
            if "\0" in source:
                raise Malformed(line_at(source, source.index("\0")), "it has a NUL character")
            segments = list(kind.segments(source))
        except Malformed as error:
            raise RestyleError(f"{path}, {error}") from error
        except RecursionError as error:
            raise RestyleError(f"{path} is nested too deeply") from error
        return cls(path, kind, content, encoding, text[: len(text) - len(source)], source, segments)

    def changed(self, changes: Changes) -> tuple[bytes, list[Segment]]:
        """Its new content, and the texts whose change it cannot hold."""
        if not changes:
            return self.content, []
        if (self.mark + self.source).encode(self.encoding) != self.content:
            raise RestyleError(
                f"{self.path} cannot be written byte for byte in {self.encoding}: save it as UTF-8"
            )
        made: dict[Segment, Sequence[Edit]] = {}
        source, waiting = self.source, [list(changes)]
        while waiting:  # by halves, since each try parses the whole file
            some = waiting.pop()
            tried = {segment: changes[segment] for segment in some}
            if (new := self._with(made | tried)) is not None:
                source, made = new, made | tried
            elif len(some) > 1:
                waiting += [some[len(some) // 2 :], some[: len(some) // 2]]
        if self.format.is_page and made:
            source = self._refilled(source, made)
        return (self.mark + source).encode(self.encoding), [each for each in changes if each not in made]

    def write(self, content: bytes) -> None:
        with rewritten(self.path, self.content) as draft:
            draft.write_bytes(content)

    def diff(self, content: bytes) -> bytes:
        """In the file's own encoding and line ends, as `git apply` wants it."""
        if content == self.content:
            return b""
        name = os.fsencode(from_top(self.path))
        header = b"diff --git a/%b b/%b\n" % (name, name)  # without it, git starts from the working folder
        name += b"\t" * (b" " in name)
        old, new = (io.BytesIO(each).readlines() for each in (self.content, content))
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
        return header + b"".join(
            line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
        )

    def _with(self, changes: Changes) -> str | None:
        edits: list[Edit] = []
        for segment, made in changes.items():
            if (placed := segment.placed(made)) is None:
                return None
            edits += placed
        copies = {copy for segment in changes for copy in segment.other_forms}
        edits += [copy.edit(self.source) for copy in copies - {segment.copy for segment in changes}]
        source = edited(self.source, sorted(edits, key=lambda edit: (edit.start, edit.end)))
        return source if self._reads_as(source, changes) else None

    def _refilled(self, source: str, changes: Changes) -> str:
        changed = {edited(segment.text, edits): segment for segment, edits in changes.items()}
        wrapped = edited(source, refilled(self.segments, self.format.segments(source), changed))
        return wrapped if wrapped == source or self._reads_as(wrapped, changes) else source

    def _reads_as(self, source: str, changes: Changes) -> bool:
        """Whether it parses, fits the encoding, and has the same keys with the words that were meant."""
        try:
            source.encode(self.encoding)
            found = [(each.key, word) for each in self.format.segments(source) for word in each.text.split()]
        except (Malformed, UnicodeError):
            return False
        meant = ((each.key, edited(each.text, changes.get(each, ()))) for each in self.segments)
        return found == [(key, word) for key, text in meant for word in text.split()]


def _declared(content: bytes) -> str | None:
    """A new word must be written in it, even if the file is all ASCII so far."""
    try:
        name = codec_named(found[1].decode()) if (found := _DECLARED.search(content)) else None
    except RestyleError:  # a template's `CHARSET`
        return None
    return None if name and name.startswith(("utf-16", "utf-32")) else name  # then it could not have matched
