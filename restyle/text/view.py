"""A text as a reader sees it, with the place in the source of each character."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from restyle.text.markup import marks_of
from restyle.text.markup.marks import Kind, Marks

_SHOWN_AS = {Kind.INLINE: "", Kind.OPAQUE: "{x}", Kind.BLOCK: "\n"}
# Joiners are part of a word's spelling in some scripts, and of some emoji.
_INVISIBLE = "[\xad\u034f\u200b\u200e\u200f\u2060\ufeff]|(?<=[a-zA-Z])[\u200c\u200d](?=[a-zA-Z])"
_ENTITY_OR_INVISIBLE = re.compile(rf"&#?\w{{1,31}}+;|[\u2010\u2011]|{_INVISIBLE}")
_NORMALISED = str.maketrans("\u2010\u2011", "--", "\xad\u034f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")


@dataclass(frozen=True)
class View:
    source: str
    text: str
    starts: Sequence[int]  # of each character of `text` in the source, and then the source's length
    ends: Sequence[int]  # 0, and then the end of each
    seams: Sequence[int] = ()  # the places in `text` where inline markup is hidden
    structure: tuple[str, ...] = ()  # each run of markup, which no rewrite may change

    @classmethod
    def of(cls, source: str) -> Self:
        marks = marks_of(source)
        if not (replaced := list(_replaced(source, marks))):
            return cls(source, source, range(len(source) + 1), range(len(source) + 1))
        parts, starts, ends, seams, read = [], [], [0], [], 0
        for start, end, shown, is_inline in [*replaced, (len(source), len(source), "", False)]:
            parts += [source[read:start], shown]
            starts += [*range(read, start), *[start] * len(shown)]
            ends += [*range(read + 1, start + 1), *[end] * len(shown)]
            seams += [len(starts)] * is_inline
            read = end
        structure = tuple(source[start:end].strip() for start, end, _ in marks.runs())
        return cls(source, "".join(parts), [*starts, len(source)], ends, seams, structure)

    @property
    def is_plain(self) -> bool:
        return self.text is self.source

    def shown(self, start: int, end: int) -> tuple[int, int]:
        """A span of the source, as one of `text`."""
        return bisect_left(self.starts, start), bisect_left(self.starts, end)

    def around(self, start: int, end: int) -> tuple[int, int]:
        """A span of `text`, as one of the source, with what is hidden at its edges."""
        return self.ends[start], self.starts[end]


def _replaced(source: str, marks: Marks) -> Iterator[tuple[int, int, str, bool]]:
    """In order, each span that is not shown as written, what is shown, and whether it is inline markup."""
    found = [(start, end, _SHOWN_AS[kind], kind == Kind.INLINE) for start, end, kind in marks.runs()]
    found += [
        (start, end, shown, False)
        for start, (end, shown) in marks.escapes.items()
        if marks.is_prose(start, end)  # `\%s` has no escape in it
    ]
    for match in _ENTITY_OR_INVISIBLE.finditer(source):
        if (shown := html.unescape(match[0]).translate(_NORMALISED)) != match[0] and len(shown) < 3:
            found.append((*match.span(), shown, False))
    read = 0
    for start, end, shown, is_inline in sorted(found, key=lambda span: (span[0], -span[1])):
        if start >= read:
            yield start, (read := end), shown, is_inline
