"""HTML and its templates, by the standard library's parser."""

import html
from collections.abc import Iterator
from functools import partial

from restyle.formats.paragraphs import mark_embedded, paragraphs
from restyle.formats.segment import Segment
from restyle.text.markup.front_matter import front_matter_end
from restyle.text.markup.marks import Kind, Marks
from restyle.text.wrapping import paragraph_wraps


def segments(source: str) -> Iterator[Segment]:
    marks = Marks(len(source))
    marks.mark(0, front_matter_end(source), Kind.BLOCK)
    mark_embedded(source, marks)
    return paragraphs(source, marks, paragraph_wraps(source, marks), partial(html.escape, quote=False))
