"""Markdown, by markdown-it-py."""

from collections.abc import Iterator

from restyle.formats.paragraphs import mark_embedded, paragraphs
from restyle.formats.segment import Segment
from restyle.text.markup.lists import mark_list_letters
from restyle.text.markup.markdown import mark_markdown
from restyle.text.markup.marks import Marks
from restyle.text.wrapping import paragraph_wraps


def segments(source: str) -> Iterator[Segment]:
    mark_markdown(source, marks := Marks(len(source)), surely=True)
    mark_list_letters(source, marks)
    mark_embedded(source, marks)
    return paragraphs(source, marks, paragraph_wraps(source, marks))
