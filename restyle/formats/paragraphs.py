"""A page's paragraphs, headings and cells, once its markup is marked."""

import re
from collections.abc import Callable, Iterable, Iterator

from restyle.formats.segment import Segment
from restyle.text.markup.commands import mark_commands
from restyle.text.markup.html import mark_html
from restyle.text.markup.marks import Kind, Marks
from restyle.text.markup.paths import mark_paths
from restyle.text.markup.placeholders import mark_placeholders
from restyle.text.tokens import Span
from restyle.text.view import View

_PARAGRAPH = re.compile(r"\S(?:[^\r\n]*\S)?")
# The statements and comments of Jinja, Django and Liquid, and attributes such as a heading's `{: #anchor }`.
_STATEMENT = re.compile(r"\{%[^%]*+%\}|\{[#:][^\n{}]*+\}")


def mark_embedded(source: str, marks: Marks) -> None:
    """What any page may hold: tags, a template's statements and placeholders, paths, and formulas."""
    mark_html(source, marks)
    for statement in _STATEMENT.finditer(marks.prose_of(source)):
        marks.mark(*statement.span(), Kind.BLOCK)
    mark_paths(source, marks)
    mark_commands(source, marks)
    mark_placeholders(source, marks)


def paragraphs(
    source: str, marks: Marks, wraps: Iterable[Span], escape: Callable[[str], str] = str
) -> Iterator[Segment]:
    view = View.marked(source, marks, wraps)
    return (Segment(view.part(*found.span()), escape=escape) for found in _PARAGRAPH.finditer(view.text))
