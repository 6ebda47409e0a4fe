"""YAML as nodes that know their lines. Every scalar is the text that was typed, even `no` or `1.10`."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import yaml

from restyle.errors import RestyleError
from restyle.files.packing import MEGABYTE
from restyle.files.reading import open_text

LARGEST = 8 * MEGABYTE

_DEEPEST = 20  # libyaml's composer recurses in C, where too much ends the process
_QUOTE = "put quotes around a text that has `: ` or begins with a mark"
_QUOTE_COMMAS = "; inside { }, put quotes around a text that has a comma"
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BREAK = re.compile(r"\r\n?|[\n\x85\u2028\u2029]")  # as libyaml counts lines


@dataclass(frozen=True)
class Node:
    """An alias is the very node that it names, and is read no deeper than asked, so none can multiply."""

    path: Path
    node: yaml.Node

    @classmethod
    def of(cls, path: Path) -> Self:
        check_size(path)
        with open_text(path) as file:
            source = file.read()
        try:
            _check_events(path, source)
            node = yaml.compose(source, yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            raise _malformed(path, source, error) from error
        except yaml.reader.ReaderError as error:
            line = len(_BREAK.split(source.encode()[: error.position].decode(errors="ignore")))
            raise RestyleError(f"{path}:{line}: this is not YAML: {error.reason}") from error
        if node is None:
            raise RestyleError(f"{path}:1: the file is empty, and a style needs a name and a description")
        return cls(path, node)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.node.start_mark.line + 1}"

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_empty(self) -> bool:
        return not self.node.value

    def error(self, message: str) -> RestyleError:
        return RestyleError(f"{self.place}: {message}")

    def text(self, name: str, longest: int, *, needed: bool = True) -> str:
        if not self.is_text:
            raise self.error(f"{name} must be a text; put quotes around one that has {{ }}, [ ] or `: `")
        text = self.node.value.strip()
        return checked(text, name, longest, self.place) if text or needed else ""

    def line(self, name: str, longest: int, *, needed: bool = True) -> str:
        return " ".join(self.text(name, longest, needed=needed).split())

    def items(self, name: str, shape: str, most: int) -> list["Node"]:
        return [Node(self.path, node) for node in self._within(yaml.SequenceNode, name, shape, most)]

    def pairs(self, name: str, shape: str, most: int) -> list[tuple["Node", "Node"]]:
        pairs = self._within(yaml.MappingNode, name, shape, most)
        return [(Node(self.path, key), Node(self.path, value)) for key, value in pairs]

    def fields(
        self, name: str, shape: str, known: Collection[str], needed: Collection[str]
    ) -> dict[str, "Node"]:
        keys: dict[str, Node] = {}
        values = {}
        for key, value in self.pairs(name, shape, LARGEST):
            if (word := key.text("a key", LARGEST)) in keys:
                raise key.error(f"{word!r} is given twice, here and at {keys[word].place}")
            if word not in known:
                close = difflib.get_close_matches(word[:40].lower(), known, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"it must be {shape}"
                has_comma = value.is_empty and not close and getattr(self.node, "flow_style", False)
                raise key.error(f"{name} has no key {word[:40]!r}; {hint}{_QUOTE_COMMAS * has_comma}")
            keys[word], values[word] = key, value
        if lacking := [word for word in needed if word not in keys]:
            raise self.error(f"{name} needs the key {lacking[0]!r}")
        return values

    def _within(self, kind: type[yaml.Node], name: str, shape: str, most: int) -> list:
        if self.is_empty:
            return []
        if not isinstance(self.node, kind):
            raise self.error(f"{name} must be {shape}")
        if len(self.node.value) > most:
            raise self.error(f"{name} has {len(self.node.value):,} entries, and the limit is {most:,}")
        return self.node.value


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST:
        raise RestyleError(f"{path} is larger than the limit of {LARGEST // MEGABYTE} MB")


def checked(text: str, name: str, longest: int, place: str) -> str:
    if not text:
        raise RestyleError(f"{place}: {name} is empty")
    if len(text) > longest:
        raise RestyleError(f"{place}: {name} has {len(text):,} characters, and the limit is {longest:,}")
    if control := _CONTROL.search(text):
        raise RestyleError(f"{place}: {name} has the character {control[0]!r}, which is not text")
    return text


def _check_events(path: Path, source: str) -> None:
    depth = 0
    for event in yaml.parse(source, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > _DEEPEST:
            raise RestyleError(f"{path}:{line}: this is nested too deeply")
        if getattr(event, "tag", None) not in (None, yaml.resolver.BaseResolver.DEFAULT_SCALAR_TAG):
            raise RestyleError(f"{path}:{line}: `!` begins a YAML tag; {_QUOTE}")


def _malformed(path: Path, source: str, error: yaml.MarkedYAMLError) -> RestyleError:
    """A quote or bracket that is never closed is noticed later, so its own line is the one to name."""
    lines, problem = _BREAK.split(source), str(error.problem)
    at, opened = (mark.line if mark else 0 for mark in (error.problem_mark, error.context_mark))
    is_open = re.search("quoted scalar|flow (?:mapping|sequence)|simple key", str(error.context))
    at = opened if is_open else at
    hint, line = _QUOTE, "".join(lines[at : at + 1])
    if re.match(r" *\t", line):
        hint = "indent with spaces, not tabs"
    elif line.startswith("```"):
        hint = "remove the lines of ``` around it"
    elif re.search(r"(?m)(?:^[ -]*|:)\xa0", "\n".join(lines[max(at - 1, 0) : at + 1])):
        hint = "type plain spaces for the no-break spaces here or on the line before"
    elif "document" in problem:
        hint = "a file holds one style"
    elif is_open:
        hint = f"close what is open, and {_QUOTE}"
    elif "block" in str(error.context):
        hint = f"check the indent, and {_QUOTE}"
    return RestyleError(f"{path}:{min(at + 1, len(lines))}: this is not YAML ({problem}); {hint}")
