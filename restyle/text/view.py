"""A text as a reader sees it, with the place in the source of each character."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from restyle.text.languages.unspaced import RUN
from restyle.text.markup import marks_of
from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import Span
from restyle.text.wrapping import sentence_wraps

OPAQUE = "{x}"

_SHOWN_AS = {Kind.INLINE: "", Kind.OPAQUE: OPAQUE, Kind.BLOCK: "\n"}
# Joiners are part of a word's spelling in some scripts, and of some emoji.
_INVISIBLE = "[\xad\u034f\u200b\u200e\u200f\u2060\ufeff]|(?<=[a-zA-Z])[\u200c\u200d](?=[a-zA-Z])"
_ENTITY_OR_INVISIBLE = re.compile(rf"&#?\w{{1,31}}+;|[\u2010\u2011]|{_INVISIBLE}")
_NORMALISED = str.maketrans("\u2010\u2011", "--", "\xad\u034f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")


class Shown(NamedTuple):
    """`source[start:end]` is read as `text`. A line break that is read as a space is a wrap."""

    start: int
    end: int
    text: str
    is_seam: bool = False


@dataclass(frozen=True)
class View:
    source: str
    text: str
    starts: Sequence[int]  # of each character of `text` in the source, and then where the view ends
    ends: Sequence[int]  # where the view starts, and then the end of each
    seams: Sequence[int] = ()  # the places in `text` where inline markup is hidden
    wraps: Sequence[int] = ()  # the spaces in `text` that stand for line breaks
    structure: tuple[str, ...] = ()  # each run of markup, which no rewrite may change

    @classmethod
    def of(cls, source: str) -> Self:
        marks = marks_of(source)
        return cls.marked(source, marks, sentence_wraps(source, marks))

    @classmethod
    def marked(cls, source: str, marks: Marks, wraps: Iterable[Span]) -> Self:
        if not (replaced := list(_replaced(source, marks, wraps))):
            return cls(source, source, range(len(source) + 1), range(len(source) + 1))
        structure = tuple(source[start:end].strip() for start, end, _ in marks.runs())
        return replace(cls.replacing(source, 0, len(source), replaced), structure=structure)

    @classmethod
    def replacing(cls, source: str, first: int, last: int, replaced: Iterable[Shown]) -> Self:
        """Of `source[first:last]`, given in order the spans that are not read as they are written."""
        parts, starts, ends, seams, wraps, read = [], [], [first], [], [], first
        for start, end, shown, is_seam in [*replaced, Shown(last, last, "")]:
            parts += [source[read:start], shown]
            starts += [*range(read, start), *[start] * len(shown)]
            ends += [*range(read + 1, start + 1), *[end] * len(shown)]
            seams += [len(starts)] * is_seam
            wraps += [len(starts) - 1] * (shown == " " and has_line_break(source[start:end]))
            read = end
        return cls(source, "".join(parts), [*starts, last], ends, seams, wraps)

    def part(self, start: int, end: int) -> Self:
        """The view of `text[start:end]` alone."""
        seams, wraps = (
            [place - start for place in places[bisect_left(places, start) : bisect_right(places, end)]]
            for places in (self.seams, self.wraps)
        )
        starts, ends = self.starts[start : end + 1], self.ends[start : end + 1]
        return type(self)(self.source, self.text[start:end], starts, ends, seams, wraps)

    def through(self, inner: "View") -> Self:
        """The view of the source that `inner`, which is a view of `text`, gives."""
        starts, ends = [self.starts[at] for at in inner.starts], [self.ends[at] for at in inner.ends]
        seams, wraps = (
            [bisect_left(inner.starts, at) for at in places] for places in (self.seams, self.wraps)
        )
        return type(self)(self.source, inner.text, starts, ends, seams, wraps)

    @property
    def is_plain(self) -> bool:
        return self.text is self.source

    def shown(self, start: int, end: int) -> tuple[int, int]:
        """A span of the source, as one of `text`."""
        return bisect_left(self.starts, start), bisect_left(self.starts, end)

    def around(self, start: int, end: int) -> tuple[int, int]:
        """A span of `text`, as one of the source, with what is hidden at its edges."""
        return self.ends[start], self.starts[end]


def has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def wrap_at(source: str, start: int, end: int) -> Shown:
    """In a script without spaces, a line may break inside a word."""
    is_unspaced = start > 0 and RUN.match(source, start - 1) and RUN.match(source, end)
    return Shown(start, end, "", is_seam=True) if is_unspaced else Shown(start, end, " ")


def _replaced(source: str, marks: Marks, wraps: Iterable[Span]) -> Iterator[Shown]:
    found = [Shown(start, end, _SHOWN_AS[kind], kind == Kind.INLINE) for start, end, kind in marks.runs()]
    found += [wrap_at(source, *wrap) for wrap in wraps]
    found += [
        Shown(start, end, shown)
        for start, (end, shown) in marks.escapes.items()
        if marks.is_prose(start, end)  # `\%s` has no escape in it
    ]
    for match in _ENTITY_OR_INVISIBLE.finditer(source):
        if (shown := html.unescape(match[0]).translate(_NORMALISED)) != match[0] and len(shown) < 3:
            found.append(Shown(*match.span(), shown))
    read = 0
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if each.start >= read:
            read = each.end
            yield each
