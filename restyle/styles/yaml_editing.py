"""Setting an example in a style file's YAML, by the parser's marks. Every other character stays as it is.

A round trip through ruamel.yaml would indent the file its own way, and drop comments inside braces.
"""

import copy
import re
import sys
from contextlib import suppress
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode
from yaml.composer import Composer

from restyle.styles.guide import Example

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NEWLINE = re.compile(r"\r\n?|\n")
_BLOCK_HEADER = re.compile(r"[^|>]*.\S*(?P<comment>[^\r\n]*)\s*")  # with the indent of the first line
_DASH = re.compile(r"(?<![^\r\n]) *-")


class _Composer(Composer, yaml.CBaseLoader):
    """libyaml parses, as when the file is read. An alias is a copy, which has the marks of its own place."""

    def __init__(self, source: str) -> None:
        yaml.CBaseLoader.__init__(self, source)
        Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, node = self.peek_event(), copy.copy(super().compose_node(parent, index))
        if isinstance(event, yaml.AliasEvent):
            vars(node).update(
                start_mark=event.start_mark, end_mark=event.end_mark, style=None, flow_style=True
            )
        return node


def with_example(source: str, example: Example) -> str:
    """A new example is laid out and quoted like the last one."""
    root = _root(source)
    examples = _value(root, "examples")
    if examples is None or not examples.value:
        return _with_first(source, root, example)
    for old in reversed(examples.value):
        if _value(old, "before").value.strip() == example.before:
            return _with_text(source, old, "after", example.after)
    return _after_last(source, examples, example)


def with_table(source: str, name: str) -> str:
    """`source`, which names a table of examples, with another's name."""
    return _with_text(source, _root(source), "examples", name)


def _with_text(source: str, mapping: MappingNode, key: str, text: str) -> str:
    old = _value(mapping, key)
    start, end = old.start_mark.index, _end(source, old)
    new = _scalar(text, old, flow=bool(mapping.flow_style))
    if old.style in ("|", ">") and (header := _BLOCK_HEADER.match(source, start)):
        new = header[0] + text if text.isprintable() else new + header["comment"]
    return source[:start] + new + source[end:]


def _with_first(source: str, root: MappingNode, example: Example) -> str:
    empty = _value(root, "examples")
    if empty is None:
        place = _end(source, root.value[-1][1])
    else:  # nothing, `[]` or `""` makes way
        place = len(source[: empty.start_mark.index].rstrip(" "))
        source = source[:place] + source[empty.end_mark.index :]
    if root.flow_style:
        key = f", {_scalar('examples', root.value[-1][0], flow=True)}:" if empty is None else ""
        return f"{source[:place]}{key} [{_in_braces(example, root)}]{source[place:]}"
    margin = " " * root.start_mark.column
    lines = _in_lines(example, root, f"{margin}  - ")
    return _with_lines(source, place, [f"{margin}examples:", *lines] if empty is None else lines)


def _after_last(source: str, examples: SequenceNode, example: Example) -> str:
    last = examples.value[-1]
    end, column = _end(source, last), last.start_mark.column
    if not examples.flow_style:
        dash = ["-", *_DASH.findall(source, 0, last.start_mark.index)][-1].ljust(column - 1) + " "
        lines = [dash + _in_braces(example, last)] if last.flow_style else _in_lines(example, last, dash)
        return _with_lines(source, end, lines)
    if examples.end_mark.line == last.end_mark.line:
        return f"{source[:end]}, {_in_braces(example, last)}{source[end:]}"
    # The bracket closes on a later line. A comment stays beside the example that it is about.
    line = " " * column + _in_braces(example, last)
    if source[end:].lstrip(" ").startswith(","):
        return _with_lines(source, end, [line + ","])
    return _with_lines(f"{source[:end]},{source[end:]}", end, [line])


def _in_braces(example: Example, like: MappingNode) -> str:
    return "{" + ", ".join(_entries(example, like, flow=True)) + "}"


def _in_lines(example: Example, like: MappingNode, dash: str) -> list[str]:
    first, second = _entries(example, like, flow=False)
    return [dash + first, " " * len(dash) + second]


def _entries(example: Example, like: MappingNode, *, flow: bool) -> list[str]:
    """`like` is another example, or else the whole style, whose first entry shows how to quote."""
    texts, nodes = example._asdict(), {key.value: (key, value) for key, value in like.value}
    if nodes.keys() != texts.keys():
        nodes = dict.fromkeys(texts, like.value[0])
    return [
        f"{_scalar(name, key, flow=flow)}: {_scalar(texts[name], value, flow=flow)}"
        for name, (key, value) in nodes.items()
    ]


def _scalar(text: str, like: Node, *, flow: bool) -> str:
    """On one line, and quoted as `like` is if that can hold the text."""
    style = like.style if isinstance(like, ScalarNode) else None
    if style != '"' and text.isprintable() and (style == "'" or text[0].isalnum()):
        written = "'" + text.replace("'", "''") + "'" if style == "'" else text
        # By the rules that a user's own script may read with, under which a bare `no` is false.
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            if yaml.safe_load(f"{{key: {written}}}" if flow else f"key: {written}") == {"key": text}:
                return written
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")


def _with_lines(source: str, place: int, lines: list[str]) -> str:
    """They follow the line that `place` is in."""
    newline = found[0] if (found := _NEWLINE.search(source)) else "\n"
    end = rest.end() if (rest := _REST_OF_LINE.match(source, place)) else place
    return source[:end] + "".join(newline + line for line in lines) + source[end:]


def _end(source: str, node: Any) -> int:
    """Where its text ends. The mark of a block lies after any comments and blank lines that follow it."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return len(source[: node.end_mark.index].rstrip(" \r\n"))


def _root(source: str) -> Any:
    return _Composer(source).get_single_node()


def _value(mapping: MappingNode, name: str) -> Any:
    return next((value for key, value in mapping.value if key.value.strip() == name), None)
