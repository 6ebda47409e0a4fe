"""Wrapping a paragraph again where an edit has made a line too long. Its other lines stay as they are."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from restyle.formats.segment import Segment
from restyle.results import Edit
from restyle.text.view import View

# A line that began with anything but a letter might read as markup. Nothing breaks inside braces or brackets.
_GAP = re.compile(r"\{[^{}]*+\}|\[[^\[\]]*+\]|( )(?=[^\W\d_])")
_LINE = re.compile(r"[^\r\n]*+")
_NARROWEST = 40


def refilled(
    before: Sequence[Segment], after: Iterable[Segment], changed: Mapping[str, Segment]
) -> list[Edit]:
    """`changed` gives what each new text was before. A paragraph that was too wide already is left.

    The width is that of the file's longest wrapped line without a link, rounded up to a ten.
    """
    views = (segment.view for segment in before)
    lines = (_line_before(view.source, view.starts[wrap]) for view in views for wrap in view.wraps)
    longest = max((len(line) for line in lines if "://" not in line), default=0)
    width = max(math.ceil(longest / 10) * 10, _NARROWEST)
    wanted = (each for each in after if each.text in changed and _widest(changed[each.text]) <= width)
    return [edit for segment in wanted for edit in _refilled(segment.view, width)]


def _widest(segment: Segment) -> int:
    source, (start, end) = segment.view.source, segment.span
    lines = _line_before(source, start) + source[start:end] + _line_after(source, end)
    return max(map(len, lines.splitlines()))


def _refilled(view: View, width: int) -> Iterator[Edit]:
    """Words that no longer fit start the next line, and so on until a line has room for them."""
    source, wraps = view.source, [wrap for wrap in view.wraps if wrap < len(view.text)]
    if not wraps:
        return
    line_break = source[view.starts[wraps[0]] : view.ends[wraps[0] + 1]]
    indent = len(_line_before(line_break, len(line_break)))
    places = sorted({*wraps, *(gap.start(1) for gap in _GAP.finditer(view.text) if gap[1])})
    gaps = [(view.starts[place], view.ends[place + 1], place in wraps) for place in places]
    column, has_spilt = len(_line_before(source, gaps[0][0])), False
    for index, (start, end, is_wrap) in enumerate(gaps):
        rest, old = _line_after(source, end), source[start:end]
        word = min(len(rest), gaps[index + 1][0] - end) if index + 1 < len(gaps) else len(rest)
        fits = column + 1 + word <= width
        if is_wrap and has_spilt and fits:
            yield Edit(start, end, old, " ")
            column, has_spilt = column + 1 + word, False
        elif is_wrap:
            column, has_spilt = indent + word, False
        elif not fits and old == " ":
            yield Edit(start, end, old, line_break)
            column, has_spilt = indent + word, True
        else:
            column += len(old) + word


def _line_before(source: str, place: int) -> str:
    start = source.rfind("\n", 0, place) + 1
    return source[start:place].rpartition("\r")[2]


def _line_after(source: str, place: int) -> str:
    return found[0] if (found := _LINE.match(source, place)) else ""
