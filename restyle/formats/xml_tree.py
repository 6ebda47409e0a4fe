"""XML's elements with their positions, by expat, and the text inside one."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from xml.parsers import expat

from restyle.formats.segment import Malformed
from restyle.text.view import OPAQUE, Shown, View, wrap_at

_CDATA, _COMMENT = "#cdata", "#comment"
_SPECIAL = re.compile(r"&[^;]++;|[ \t]*+(?:\r\n?|\n)\s*+")
_CHARACTER = re.compile(r"&(?:#\w++|amp|lt|gt|quot|apos);")


@dataclass
class Element:
    """`source[start:end]` has its tags, and `source[inner_start:inner_end]` is what lies between them."""

    tag: str  # without its namespace's prefix, which is `prefix`
    prefix: str
    attributes: dict[str, str]
    start: int
    inner_start: int = 0
    inner_end: int = 0
    end: int = 0
    children: list["Element"] = field(default_factory=list)

    def child(self, tag: str) -> "Element | None":
        return next((child for child in self.children if child.tag == tag), None)


def root_of(source: str) -> Element:
    """No entity is expanded or fetched."""
    data, parser = source.encode(), expat.ParserCreate("utf-8")
    opened = [Element("", "", {}, 0)]
    waiting: list[tuple[Element, str]] = []  # expat says where an event starts, so the next one ends it
    byte = character = 0

    def here(*_: object) -> int:
        nonlocal byte, character
        character += len(data[byte : (byte := max(byte, parser.CurrentByteIndex))].decode())
        while waiting:
            setattr(*waiting.pop(), character)
        return character

    def start(name: str, attributes: dict[str, str]) -> None:
        prefix, _, tag = name.rpartition(":")
        opened[-1].children.append(element := Element(tag, prefix, attributes, here()))
        opened.append(element)
        waiting.append((element, "inner_start"))

    def end(*_: object) -> None:
        opened[-1].inner_end = here()
        waiting.append((opened.pop(), "end"))

    def comment(*_: object) -> None:
        start(_COMMENT, {})
        end()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = partial(start, _CDATA, {}), end
    parser.CommentHandler = parser.ProcessingInstructionHandler = comment
    parser.DefaultHandler = here
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise Malformed(error.lineno, expat.ErrorString(error.code)) from error
    return next(child for child in opened[0].children if child.tag != _COMMENT)


def view_of(source: str, element: Element, is_opaque: Callable[[Element], bool], *, wrapped: bool) -> View:
    """Its text, read through its inline tags. Unless it is `wrapped`, a line break in it is meant."""

    def special(start: int, end: int, parent: Element) -> Iterator[Shown]:
        for found in _SPECIAL.finditer(source, start, end):
            if found[0][0] != "&":
                yield wrap_at(source, *found.span()) if wrapped else Shown(*found.span(), "\n")
            elif parent.tag != _CDATA:
                yield Shown(*found.span(), html.unescape(found[0]) if _CHARACTER.match(found[0]) else OPAQUE)

    def inside(parent: Element) -> Iterator[Shown]:
        read = parent.inner_start
        for child in parent.children:
            yield from special(read, child.start, parent)
            if child.tag == _COMMENT:
                yield Shown(child.start, child.end, "", is_seam=True)
            elif is_opaque(child) or child.inner_start == child.inner_end:
                yield Shown(child.start, child.end, OPAQUE)
            else:
                yield Shown(child.start, child.inner_start, "", is_seam=True)
                yield from inside(child)
                yield Shown(child.inner_end, child.end, "", is_seam=True)
            read = child.end
        yield from special(read, parent.inner_end, parent)

    holder = _cdata_of(source, element) or element
    view = View.replacing(source, holder.inner_start, holder.inner_end, inside(holder))
    end = len(view.text.rstrip())
    return view.part(end - len(view.text.strip()), end)


def escape_in(source: str, element: Element) -> Callable[[str], str]:
    return str if _cdata_of(source, element) else partial(html.escape, quote=False)


def _cdata_of(source: str, element: Element) -> Element | None:
    """The section that is all of its content."""
    section, content = element.child(_CDATA), source[element.inner_start : element.inner_end]
    return section if section and content.strip() == source[section.start : section.end] else None
