"""Comments such as `# restyle: ignore` and `<!-- restyle: off -->`, and silenced keys."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from fnmatch import fnmatchcase

from restyle.formats.segment import Segment, line_starts

# One in backticks is an example.
_COMMENT = re.compile(r"(?<!`)(?:<!--|\{#|(?<!\S)#\.?)\s*+restyle:\s*+(ignore-file|ignore|off|on)(?![\w-])")


def unsilenced(source: str, segments: Sequence[Segment], keys: Sequence[str]) -> list[Segment]:
    comments, starts = list(_COMMENT.finditer(source)), [*line_starts(source), len(source)]
    if any(comment[1] == "ignore-file" for comment in comments):
        return []
    silenced: set[Segment] = set()
    for comment in comments:
        if comment[1] == "ignore":  # the texts on its line, or else the next, with its plural forms
            line = bisect_right(starts, comment.start())
            later = [segment for segment in segments if _end(segment) > starts[line - 1]]
            chosen = [segment for segment in later if segment.span[0] < starts[line]] or later[:1]
            named = {segment.key for segment in chosen} - {""}
            silenced.update(chosen, (segment for segment in later if segment.key in named))
        elif comment[1] == "off":
            ends = (
                other.start() for other in comments if other[1] == "on" and other.start() > comment.start()
            )
            end = next(ends, len(source))
            silenced.update(
                each for each in segments if each.span[1] > comment.start() and each.span[0] < end
            )
    return [
        segment
        for segment in segments
        if segment not in silenced and not (segment.key and any(_is_under(segment.key, key) for key in keys))
    ]


def _end(segment: Segment) -> int:
    return segment.copy.translation[1] if segment.copy else segment.span[1]


def _is_under(key: str, pattern: str) -> bool:
    return key == pattern or fnmatchcase(key, pattern) or fnmatchcase(key, f"{pattern}.*")
