"""The texts of an HTML page, each with the `lang` of the nearest element that holds all of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html.parser import HTMLParser

from restyle.formats import html_page
from restyle.formats.segment import Segment

_ATTRIBUTE = re.compile(r"lang\s*+=", re.IGNORECASE)
_LANGUAGE = re.compile(r"(?!und|mul)[a-z]{2,3}(?:[-_][\w-]++)?", re.IGNORECASE)  # and no template's variable


def segments(source: str) -> Iterator[Segment]:
    waiting = _Elements(source).with_lang[::-1] if _ATTRIBUTE.search(source) else []
    around: list[_Element] = []
    for segment in html_page.segments(source):
        start, end = segment.span
        while waiting and waiting[-1].start < start:
            around.append(waiting.pop())
        while around and around[-1].end < end:
            around.pop()
        yield replace(segment, language=around[-1].language) if around else segment


@dataclass
class _Element:
    start: int
    end: int
    language: str | None


class _Elements(HTMLParser):
    """Apart from `html`, one without an end tag holds nothing, so it cannot hide the rest of the page."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.with_lang: list[_Element] = []
        self._open: defaultdict[str, list[_Element]] = defaultdict(list)
        self._lines, self._length = [0, *(found.end() for found in re.finditer("\n", source))], len(source)
        self.feed(source.replace("<![", "   "))  # on which some releases of Python fail

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        names = [value or "" for name, value in attrs if name in ("lang", "xml:lang")]
        is_branch = tag == "html" and self._open[tag]  # of a template, which has one for each language
        language = names[0] if names and _LANGUAGE.fullmatch(names[0]) and not is_branch else None
        self._open[tag].append(element := _Element(self._place(), self._length * (tag == "html"), language))
        if names:
            self.with_lang.append(element)

    def handle_endtag(self, tag: str) -> None:
        if self._open[tag]:
            self._open[tag].pop().end = self._place()

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
