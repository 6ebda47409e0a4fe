"""Android's string resources: `string`, `plurals` and `string-array`."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from restyle.formats.segment import Segment, Unsupported
from restyle.formats.xml_tree import Element, escape_in, root_of, view_of
from restyle.text.tokens import Span
from restyle.text.view import Shown, View

_SPECIAL = re.compile(r'\\u[0-9a-fA-F]{4}|\\.|"')
_CONTROLS = {"n": "\n", "t": "\t"}


def segments(source: str) -> Iterator[Segment]:
    root = root_of(source)
    if root.tag != "resources":
        raise Unsupported("XML that is not Android's strings")
    for resource in root.children:
        if (
            resource.tag not in ("string", "plurals", "string-array")
            or _is_opaque(resource)
            or _is_opaque(root)
        ):
            continue
        for element in [resource] if resource.tag == "string" else resource.children:
            view = (
                view_of(source, element, _is_opaque, wrapped=True)
                if element.tag in ("string", "item")
                else None
            )
            if view and not _is_opaque(element) and not view.text.startswith(("@", "?")):  # a reference
                escape = partial(_escaped, for_xml=escape_in(source, element))
                yield Segment(_unescaped(view), resource.attributes.get("name", ""), escape)


def entries(source: str) -> Iterator[Span]:
    return ((each.start, each.end) for each in root_of(source).children if not each.tag.startswith("#"))


def _is_opaque(element: Element) -> bool:
    return element.tag == "g" or element.attributes.get("translatable", "").lower() == "false"


def _unescaped(view: View) -> View:
    """Android has its own escapes, and drops bare quotes, inside what XML gives it."""
    special = []
    for found in _SPECIAL.finditer(view.text):
        code = found[0][1:]
        shown = chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)
        special.append(Shown(*found.span(), shown.encode(errors="replace").decode()))
    return view.through(View.replacing(view.text, 0, len(view.text), special))


def _escaped(text: str, *, for_xml: Callable[[str], str]) -> str:
    return for_xml(re.sub(r"""[\\'"]""", r"\\\g<0>", text))
