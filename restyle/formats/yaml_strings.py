"""The string values of YAML, by PyYAML's marks."""

import json
import re
from collections.abc import Callable, Iterator

import yaml

from restyle.formats.segment import Malformed, Segment, line_at
from restyle.text.tokens import Span
from restyle.text.view import Shown, View

_STRING = "tag:yaml.org,2002:str"
_PROPERTIES = re.compile(r"(?>(?:[&!]\S*+\s++)*)")  # an anchor and a tag
_HEADER = re.compile(r"[^\r\n]*+\s*+")  # of a block, with the indent of its first line
_FOLD = r"[ \t]*+(?:\r\n?|\n)\s*+"
_SPECIAL = {
    None: re.compile(_FOLD),
    "'": re.compile(rf"''|{_FOLD}"),
    '"': re.compile(rf"\\(?:[\r\n]\s*+|x..|u....|U.{{8}}|.)|{_FOLD}"),
}
_ESCAPE: dict[str | None, Callable[[str], str]] = {
    "'": lambda text: text.replace("'", "''"),
    '"': lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
}


def segments(source: str) -> Iterator[Segment]:
    seen: set[yaml.Node] = set()
    for document in _documents(source):
        for path, node in _strings(document, (), seen):
            yield Segment(_view(source, node), ".".join(path), _ESCAPE.get(node.style, str))


def entries(source: str) -> Iterator[Span]:
    """Each key with its value, and each item of a list."""
    waiting, seen = list(_documents(source)), set()
    while waiting:
        if isinstance(node := waiting.pop(), yaml.CollectionNode) and node not in seen:
            seen.add(node)
            for item in node.value:
                first, last = item if isinstance(node, yaml.MappingNode) else (item, item)
                waiting.append(last)
                yield first.start_mark.index, max(first.end_mark.index, last.end_mark.index)  # for an alias


def _documents(source: str) -> Iterator[yaml.Node]:
    try:
        loader = yaml.SafeLoader(source)
        while loader.check_node() and (document := loader.get_node()):
            yield document
    except yaml.MarkedYAMLError as error:
        raise Malformed(
            error.problem_mark.line + 1 if error.problem_mark else 1, str(error.problem)
        ) from error
    except yaml.reader.ReaderError as error:
        raise Malformed(line_at(source, error.position), error.reason) from error
    except (ValueError, OverflowError) as error:  # which PyYAML lets through for "\UFFFFFFFF"
        raise Malformed(loader.line + 1, "an escape or a number is out of range") from error


def _strings(
    node: yaml.Node, path: tuple[str, ...], seen: set[yaml.Node]
) -> Iterator[tuple[tuple[str, ...], yaml.ScalarNode]]:
    if node in seen:  # an alias
        return
    seen.add(node)
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            seen.add(key)
            yield from _strings(value, (*path, key.value if isinstance(key, yaml.ScalarNode) else "?"), seen)
    elif isinstance(node, yaml.SequenceNode):
        for index, value in enumerate(node.value):
            yield from _strings(value, (*path, str(index)), seen)
    elif isinstance(node, yaml.ScalarNode) and node.tag == _STRING and node.value.strip():
        yield path, node


def _view(source: str, node: yaml.ScalarNode) -> View:
    start, end = _after(_PROPERTIES, source, node.start_mark.index), node.end_mark.index
    if node.style in ("|", ">"):
        start = _after(_HEADER, source, start)
        end = start + len(source[start:end].rstrip())
        indent = start - 1 - max(source.rfind("\n", 0, start), source.rfind("\r", 0, start))
        special = re.compile(rf"(?>(?:(?:\r\n?|\n)[ ]{{0,{indent}}}+)+)")
    else:
        start, end, special = start + bool(node.style), end - bool(node.style), _SPECIAL[node.style]
    return View.replacing(
        source, start, end, (_read(found, node.style) for found in special.finditer(source, start, end))
    )


def _after(pattern: re.Pattern[str], source: str, place: int) -> int:
    return found.end() if (found := pattern.match(source, place)) else place


def _read(found: re.Match[str], style: str | None) -> Shown:
    if found[0][0] in "'\\":
        shown = yaml.safe_load(f"{style}{found[0]}{style}").encode(errors="replace").decode()
        return Shown(*found.span(), shown)
    breaks = len(found[0].splitlines(keepends=True)) - (found[0][-1] not in "\r\n")
    if style == "|" or found.string[found.end()] == " ":  # a line that is indented further is not folded
        return Shown(*found.span(), "\n" * breaks)
    return Shown(*found.span(), "\n" * (breaks - 1) or " ")
