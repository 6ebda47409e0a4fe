"""Changing `params.yaml`, and leaving its comments as they are."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.tokens import CommentToken

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")


class _Representer(RoundTripRepresenter):
    pass


_Representer.add_representer(
    type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
)


def with_values(text: str, values: Mapping[tuple[str, ...], Any]) -> str:
    """The YAML `text` with each value at its path of keys. Any key of a path is added if it is new."""
    editor = _editor()
    document = editor.load(text.replace("\r\n", "\n"))
    for (*parents, key), value in values.items():
        section = document
        for name in parents:
            if not section.get(name):
                _set(section, name, {})
            section = section[name]
        _set(section, key, value)
    written = io.StringIO()
    editor.dump(document, written)
    # It drops a few comments, such as those inside braces. These go to the end.
    edited, comments = written.getvalue(), Counter(_COMMENT.findall(text))
    edited += "".join(f"{comment}\n" * (count - edited.count(comment)) for comment, count in comments.items())
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


def as_yaml(values: Mapping[str, Any]) -> str:
    """A line for each key of a section, and for each system."""
    document, written = _node(values), io.StringIO()
    for name, section in document.items():
        if isinstance(section, CommentedMap) and len(section) > 1:
            section.fa.set_block_style()
        for entry in section.values() if name in ("systems", "variants") else ():
            entry.fa.set_flow_style()
    _editor().dump(document, written)
    return written.getvalue()


def _editor() -> YAML:
    editor = YAML()
    editor.Representer, editor.preserve_quotes, editor.width = _Representer, True, 4096
    return editor


def _set(section: CommentedMap, key: str, value: Any) -> None:
    """ruamel.yaml keeps the comments that follow a section with its last line, which is about to change."""
    replaced = key in section
    comment = _comments_after(section, key if replaced else next(reversed(section), key))
    token, section[_node(key)] = comment[2], _node(value)
    if token and not section.fa.flow_style():
        inline, _, following = ("", "", token.value) if replaced else token.value.partition("\n")
        comment[2] = CommentToken(inline + "\n", token.start_mark) if inline else None
        moved = following if replaced else "\n" + following
        _comments_after(section, key)[2] = CommentToken(moved, token.start_mark) if following else None


def _comments_after(section: CommentedMap, key: str) -> list[Any]:
    """The comment slots of an entry's last line. The third is for what follows its value."""
    while isinstance(value := section.get(key), CommentedMap) and value and not value.fa.flow_style():
        section, key = value, next(reversed(value))
    return section.ca.items.setdefault(key, [None] * 4)


def _node(value: Any) -> Any:
    if isinstance(value, Mapping):
        node = CommentedMap((_node(key), _node(child)) for key, child in value.items())
        if not any(isinstance(child, Mapping) for child in value.values()):
            node.fa.set_flow_style()
        return node
    if isinstance(value, list):
        items = CommentedSeq(map(_node, value))
        items.fa.set_flow_style()
        return items
    # Left bare, a column named `no` would be false to a user's own script, if that reads YAML 1.1.
    if isinstance(value, str) and yaml.safe_dump(value).startswith("'"):
        return DoubleQuotedScalarString(value)
    return value
