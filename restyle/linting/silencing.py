"""Comments such as `# restyle: ignore` and `<!-- restyle: off -->`, and silenced keys."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate

from restyle.formats.segment import Segment, line_starts
from restyle.linting.source_file import SourceFile
from restyle.text.markup.front_matter import front_matter_end
from restyle.text.markup.marks import Marks
from restyle.text.tokens import Span

# One in backticks is an example.
_COMMENT = re.compile(
    r"(?<!`)(?:<!--|\{#|(?<!\S)#\.?)\s*+restyle:\s*+(ignore-file|ignore|off|on)(?![\w-])"
    r"[^\r\n]*?(?:-->|#\}|(?![^\r\n]))"
)


class _Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._reach = [-1, *accumulate((end for _, end in ordered), max)]

    def overlap(self, start: int, end: int) -> bool:
        return self._reach[bisect_left(self._starts, end)] > start

    def hold(self, start: int, end: int) -> bool:
        return self._reach[bisect_right(self._starts, start)] >= end


def unsilenced(file: SourceFile, keys: Sequence[str]) -> list[Segment]:
    silenced = _Spans(_silenced(file) if _COMMENT.search(file.source) else ())
    return [
        segment
        for segment in file.segments
        if not silenced.overlap(*_extent(segment))
        and not (segment.key and any(_is_under(segment.key, key) for key in keys))
    ]


def _silenced(file: SourceFile) -> Iterator[Span]:
    lines, off = [*line_starts(file.source), len(file.source)], None
    comments = list(_comments(file, lines))
    in_comments = _Spans(comment.span() for comment in comments)  # which plain text takes for texts
    extents = [extent for extent in map(_extent, file.segments) if not in_comments.hold(*extent)]
    texts = _Spans(extents)
    entries = sorted([*extents, *file.format.entries(file.source)], key=lambda span: (span[0], -span[1]))
    for comment in comments:
        if comment[1] == "ignore-file":
            yield 0, len(file.source)
        elif comment[1] == "off" and off is None:
            off = comment.start()
        elif comment[1] == "on" and off is not None:
            yield off, comment.start()
            off = None
        elif comment[1] == "ignore" and texts.overlap(*(line := _line_of(comment, lines))):
            yield line
        elif comment[1] == "ignore":  # the entry that starts on its line, or else the next
            index = bisect_left(entries, comment.start(), key=lambda span: span[0])
            index -= index > 0 and entries[index - 1][0] >= line[0]
            yield from entries[index : index + 1]
    if off is not None:
        yield off, len(file.source)


def _comments(file: SourceFile, lines: Sequence[int]) -> Iterator[re.Match[str]]:
    """Without those that are only shown, in a page's code or in a string."""
    kind, texts = file.format, _Spans(segment.span for segment in file.segments)
    front = front_matter_end(file.source) if kind.is_page else 0
    marks = Marks(len(file.source))
    if kind.mark_code:
        kind.mark_code(file.source, marks)
    for comment in _COMMENT.finditer(file.source):
        word, is_hash = comment.span(1), comment[0].startswith("#")
        if comment.start() < front:
            yield comment
        elif is_hash and not kind.has_hash_comments:
            continue
        elif kind.is_page:
            # What follows a table's last cell is marked as a block, as code is.
            if marks.is_prose(*word) or (
                marks.is_block(word[0]) and texts.overlap(*_line_of(comment, lines))
            ):
                yield comment
        elif not ((kind.holds_data or kind.has_hash_comments) and texts.overlap(*word)):
            yield comment


def _line_of(comment: re.Match[str], lines: Sequence[int]) -> Span:
    line = bisect_right(lines, comment.start())
    return lines[line - 1], lines[line]


def _extent(segment: Segment) -> Span:
    return segment.span[0], max(segment.span[1], segment.copy.translation[1] if segment.copy else 0)


def _is_under(key: str, pattern: str) -> bool:
    return key == pattern or fnmatchcase(key, pattern) or fnmatchcase(key, f"{pattern}.*")
