"""XLIFF 1.2 and 2. A unit's `target` is its text, and its `source` changes only if the file has no other."""

from collections.abc import Iterator

from restyle.formats.locales import code_of
from restyle.formats.segment import Copy, Malformed, Segment, line_at
from restyle.formats.xml_tree import Element, escape_in, root_of, view_of
from restyle.text.tokens import Span, word_set

_CODES = word_set("ph bpt ept it")  # which hold the original format's markup
_CONTAINERS = word_set("file body group unit trans-unit segment")
_INHERITED = word_set("translate id xml:space source-language target-language srcLang trgLang")


def segments(source: str) -> Iterator[Segment]:
    root = root_of(source)
    if root.tag != "xliff":
        raise Malformed(line_at(source, root.start), "its root element is not `xliff`")
    for unit, settings in _units(root, {}):
        original, target = unit.child("source"), unit.child("target")
        if not original or settings.get("translate") == "no":
            continue
        written_in = settings.get("source-language") or settings.get("srcLang")
        language = settings.get("target-language") or settings.get("trgLang")
        element, copy = original, None
        if target and target.inner_start < target.inner_end:
            element = target
        elif language and code_of(language) != code_of(written_in or language):
            continue  # it is yet to be translated
        elif language or target:
            copy = _copy(source, unit, original, target)
        is_wrapped = (settings | element.attributes).get("xml:space") != "preserve"
        yield Segment(
            view_of(source, element, _is_opaque, wrapped=is_wrapped),
            key=settings.get("id", ""),
            escape=escape_in(source, element),
            language=language or (None if element is target else written_in),
            copy=copy,
        )


def entries(source: str) -> Iterator[Span]:
    waiting = [root_of(source)]
    while waiting:
        inner = [child for child in waiting.pop().children if child.tag in _CONTAINERS]
        waiting += inner
        yield from ((each.start, each.end) for each in inner if each.tag not in ("file", "body"))


def _units(parent: Element, settings: dict[str, str]) -> Iterator[tuple[Element, dict[str, str]]]:
    """Each with the attributes that hold for it. A `segment` goes by the id of its `unit`."""
    if parent.tag != "segment":
        settings = settings | {
            name: parent.attributes[name] for name in _INHERITED & parent.attributes.keys()
        }
    if parent.tag in ("trans-unit", "segment"):
        yield parent, settings
    for child in parent.children:
        if child.tag in _CONTAINERS:
            yield from _units(child, settings)


def _is_opaque(element: Element) -> bool:
    marked = element.attributes.get("mtype") == "protected" or element.attributes.get("translate") == "no"
    return marked or element.tag in _CODES


def _copy(source: str, unit: Element, original: Element, target: Element | None) -> Copy:
    content, name = (original.inner_start, original.inner_end), f"{original.prefix}:target".lstrip(":")
    if not target:
        last = unit.child("seg-source") or original
        before = source[unit.start : original.start]
        indent = before[len(before.rstrip()) :]
        return Copy(content, (last.end, last.end), f"{indent}<{name}>", f"</{name}>")
    if target.inner_end == target.end:  # `<target/>`
        return Copy(content, (target.end - len("/>"), target.end), ">", f"</{name}>")
    return Copy(content, (target.inner_start, target.inner_end))
