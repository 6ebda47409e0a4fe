"""A page's paragraphs, headings and cells, once its markup is marked."""

import re
from collections.abc import Callable, Iterable, Iterator

from restyle.formats.segment import Segment
from restyle.text.markup.commands import mark_commands
from restyle.text.markup.marks import Marks
from restyle.text.markup.paths import mark_paths
from restyle.text.markup.placeholders import mark_placeholders
from restyle.text.markup.templates import mark_templated_html
from restyle.text.tokens import Span
from restyle.text.view import View

_PARAGRAPH = re.compile(r"\S(?:[^\r\n]*\S)?")


def mark_embedded(source: str, marks: Marks) -> None:
    """What any page may hold: tags, a template's statements and placeholders, paths, and formulas."""
    mark_templated_html(source, marks, is_page=True)
    mark_paths(source, marks)
    mark_commands(source, marks)
    mark_placeholders(source, marks)


def paragraphs(
    source: str, marks: Marks, wraps: Iterable[Span], escape: Callable[[str], str] = str
) -> Iterator[Segment]:
    view = View.marked(source, marks, wraps)
    return (Segment(view.part(*found.span()), escape=escape) for found in _PARAGRAPH.finditer(view.text))
