"""HTML, and XML such as Android's strings, by the standard library's parser."""

import re
from html.parser import HTMLParser

from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import word_set

_INLINE = word_set(
    "a abbr b bdi bdo big cite data del dfn em font i ins mark q s small span strike strong time u wbr"
)
_BLOCKS = word_set(
    "address article aside blockquote body br caption dd details div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html li link main meta nav ol option p section summary table tbody "
    "td tfoot th thead title tr ul"
)
# Elements with no prose in them.
_UNREAD = dict.fromkeys(word_set("code kbd samp sub sup tt var math svg xliff:g"), Kind.OPAQUE)
_UNREAD |= dict.fromkeys(word_set("pre script style template textarea"), Kind.BLOCK)


def mark_html(text: str, marks: Marks) -> None:
    if "<" in text:
        prose = marks.prose_of(text)
        # Never closed: an unfinished tag is then prose, and closing takes quadratic time on many of them.
        _Tags(prose, marks).feed(prose)


class _Tags(HTMLParser):
    def __init__(self, text: str, marks: Marks) -> None:
        super().__init__()
        self._text, self._marks = text, marks
        self._lines = [0, *(found.end() for found in re.finditer("\n", text))]
        self._closed = set(re.findall(r"</([^\s<>]++)", text.lower()))
        self._unread: list[tuple[str, int, Kind]] = []  # the outermost such element, and its namesakes within

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_startendtag(tag, attrs)
        start = self._start()
        kind = Kind.OPAQUE if ("translate", "no") in attrs else _UNREAD.get(tag)
        if self._unread and self._unread[0][0] == tag:
            self._unread.append(self._unread[0])
        elif kind and not self._unread and tag in self._closed:
            self._unread.append((tag, start, kind))
        elif tag in self.CDATA_CONTENT_ELEMENTS and tag not in self._closed:
            self._marks.mark(start, len(self._text), Kind.BLOCK)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag(tag, self._start(), self._start() + len(self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, self._start(), end := self._end())
        if self._unread and self._unread[0][0] == tag:
            _, start, kind = self._unread.pop()
            if not self._unread:
                self._marks.mark(start, end, kind)

    def handle_comment(self, data: str) -> None:
        end = self._text.index(">", self._text.index(data, self._start() + 2) + len(data)) + 1
        self._marks.mark(self._start(), end, Kind.INLINE)

    def handle_decl(self, decl: str) -> None:
        self._marks.mark(self._start(), self._end(), Kind.BLOCK)

    def handle_pi(self, data: str) -> None:
        self.handle_decl(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """The standard one fails an assertion on `<![` and an unknown word."""
        if self._text.startswith("<![CDATA[", i):
            self._marks.mark(i, i + len("<![CDATA["), Kind.BLOCK)
            return i + len("<![CDATA[")
        return i + len("<![")

    def _tag(self, tag: str, start: int, end: int) -> None:
        """One that is not known is a placeholder such as `<name>`, unless it is closed as XML's are."""
        is_block = tag in _BLOCKS or (tag in self._closed and _UNREAD.get(tag) != Kind.OPAQUE)
        self._marks.mark(
            start, end, Kind.INLINE if tag in _INLINE else Kind.BLOCK if is_block else Kind.OPAQUE
        )

    def _start(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _end(self) -> int:
        return self._text.index(">", self._start()) + 1
