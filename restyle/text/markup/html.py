"""HTML, and XML such as Android's strings, by the standard library's parser."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import word_set

Attributes = list[tuple[str, str | None]]

_INLINE = word_set(
    "a abbr b bdi bdo big cite data del dfn em font i ins mark q s small span strike strong time u wbr"
)
BLOCKS = word_set(
    "address article aside blockquote body br caption dd details div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html li link main meta nav ol option p section summary table tbody "
    "td tfoot th thead title tr ul"
)
_VOID = word_set("area base br col embed hr img input link meta source track wbr")
# Elements with no prose in them.
_UNREAD = dict.fromkeys(word_set("code kbd samp sub sup tt var math svg xliff:g"), Kind.OPAQUE)
_UNREAD |= dict.fromkeys(word_set("pre script style template textarea"), Kind.BLOCK)

# Elements that need no end tag, and the start tags that end them, unless those are in a nested container.
_SECTIONS = word_set("thead tbody tfoot")
_ENDED_BY = {
    "li": word_set("li"),
    "p": BLOCKS - word_set("br link meta option title") | {"pre"},
    "option": word_set("option optgroup"),
    "tr": _SECTIONS | {"tr"},
    **dict.fromkeys(("dt", "dd"), word_set("dt dd")),
    **dict.fromkeys(("td", "th"), _SECTIONS | word_set("td th tr")),
    **dict.fromkeys(_SECTIONS, _SECTIONS),
}
_CONTAINERS = word_set("ul ol menu dl table select")

# Python's releases differ over `<![`, and over whether these elements hold tags. So the parser sees neither.
_ALIASES = {f"q{tag[1:]}": tag for tag in word_set("title textarea xmp iframe noembed noframes plaintext")}
_ALIASED = re.compile(rf"(</?)(?=(?:{'|'.join(_ALIASES.values())})[\s/>]).", re.IGNORECASE | re.ASCII)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")


def mark_html(text: str, marks: Marks) -> None:
    if "<" not in text:
        return
    prose = marks.prose_of(text)
    _Tags(prose, marks).mark()
    if "<![CDATA[" in prose:
        for delimiter in _CDATA.finditer(prose):
            if marks.is_prose(*delimiter.span()):
                marks.mark(*delimiter.span(), Kind.BLOCK)


@dataclass
class _Unread:
    """An open element with no prose in it."""

    tag: str
    start: int
    kind: Kind
    inside: Counter[str] = field(default_factory=Counter)  # the elements that are open within it


class _Tags(HTMLParser):
    def __init__(self, text: str, marks: Marks) -> None:
        super().__init__()
        self._text, self._marks = _ALIASED.sub(r"\1q", text).replace("<![", "   "), marks
        self._lines = [0, *(found.end() for found in re.finditer("\n", text))]
        self._closed = set(re.findall(r"</([^\s<>]++)", text.lower()))
        self._unread: _Unread | None = None

    def mark(self) -> None:
        # Never closed: an unfinished tag is then prose, and closing takes quadratic time on many of them.
        self.feed(self._text)
        self._end_unread(len(self._text))

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self.handle_startendtag(tag, attrs)
        tag, start, unread = _ALIASES.get(tag, tag), self._start(), self._unread
        if unread and tag in _ENDED_BY.get(unread.tag, ()) and not any(map(unread.inside.get, _CONTAINERS)):
            self._end_unread(start)
        if self._unread:
            self._unread.inside[tag] += 1
        elif tag in _UNREAD and (tag in self._closed or tag in ("script", "style")):
            self._unread = _Unread(tag, start, _UNREAD[tag])
        elif _is_untranslated(attrs) and (tag in self._closed or tag not in _VOID):
            self._unread = _Unread(tag, start, Kind.OPAQUE)

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        self._tag(_ALIASES.get(tag, tag), self._start(), self._start() + len(self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag := _ALIASES.get(tag, tag), start := self._start(), end := self._end())
        if not (unread := self._unread):
            return
        if unread.inside[tag]:
            unread.inside[tag] -= 1
        elif tag == unread.tag:
            self._end_unread(end)
        elif (unread.tag in _ENDED_BY or unread.tag not in self._closed) and tag not in _INLINE | _VOID:
            self._end_unread(start)  # with the element that holds it

    def handle_comment(self, data: str) -> None:
        end = self._text.index(">", self._text.index(data, self._start() + 2) + len(data)) + 1
        is_tag = self._text.startswith("</", self._start())  # HTML takes `</1>` for a comment
        self._marks.mark(self._start(), end, Kind.OPAQUE if is_tag else Kind.INLINE)

    def handle_decl(self, decl: str) -> None:
        self._marks.mark(self._start(), self._end(), Kind.BLOCK)

    def handle_pi(self, data: str) -> None:
        self.handle_decl(data)

    def _end_unread(self, end: int) -> None:
        if self._unread:
            self._marks.mark(self._unread.start, end, self._unread.kind)
        self._unread = None

    def _tag(self, tag: str, start: int, end: int) -> None:
        """One that is not known is a placeholder such as `<name>`, unless it is closed as XML's are."""
        is_block = tag in BLOCKS or (tag in self._closed and _UNREAD.get(tag) != Kind.OPAQUE)
        self._marks.mark(
            start, end, Kind.INLINE if tag in _INLINE else Kind.BLOCK if is_block else Kind.OPAQUE
        )

    def _start(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _end(self) -> int:
        return self._text.index(">", self._start()) + 1


def _is_untranslated(attrs: Attributes) -> bool:
    """As HTML, XLIFF and ITS say it, as Android and Qt do, and as Google Translate does."""
    values = {name.rpartition(":")[2]: (value or "").lower().split() for name, value in attrs}
    return (
        values.get("translate") in (["no"], ["false"])
        or values.get("translatable") in (["no"], ["false"])
        or values.get("notr") == ["true"]
        or "notranslate" in values.get("class", ())
    )
