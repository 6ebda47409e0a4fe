"""Plain text, which may have a text on each line, or be hard-wrapped."""

from collections.abc import Iterator

from restyle.formats.paragraphs import paragraphs
from restyle.formats.segment import Segment
from restyle.text.markup import marks_of
from restyle.text.wrapping import paragraph_wraps, sentence_wraps

_FULL_LINE = 50  # characters


def segments(source: str) -> Iterator[Segment]:
    """In a file that has some wrapped sentence, any full line runs on, even into a capital."""
    marks = marks_of(source)
    if wraps := sentence_wraps(source, marks):
        wraps += [
            (start, end)
            for start, end in paragraph_wraps(source, marks)
            if start >= _FULL_LINE and len(source[start - _FULL_LINE : start].splitlines()) == 1
        ]
    return paragraphs(source, marks, wraps)
