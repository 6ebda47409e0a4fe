"""Blocks of code among lines of plain text. One of their lines, read alone, would pass for prose."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from restyle.results import MAX_CHARACTERS

T = TypeVar("T")

_PREFIX = r"[\s>]*+(?:(?:[-+*]|\d++[.)])\s++)?"  # of a block quote or a list's item
_FENCE = re.compile(_PREFIX + r"(?P<fence>`{3,}+(?=[^`]*+\Z)|~{3,}+(?=[^~]*+\Z))")
_ELEMENT = re.compile(r"\s*+<(?P<tag>pre|script|style)(?![^\s>])(?!.*</(?P=tag)>)", re.IGNORECASE)


def with_blocks(lines: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """The lines of each block together, and every other line alone. What is not closed is no block."""
    held: list[T] = []
    closing, size = None, 0
    for number, line in enumerate(lines):
        text = text_of(line)
        if closing and (size := size + len(text) + 1) > MAX_CHARACTERS:
            yield from ([each] for each in held)
            held, closing = [], None
        held.append(line)
        if not closing:
            closing, size = _closing_for(text, is_first=not number), len(text)
        elif closing.search(text):
            closing = None
        if not closing:
            yield held
            held = []
    yield from ([each] for each in held)


def _closing_for(line: str, *, is_first: bool) -> re.Pattern[str] | None:
    if opening := _FENCE.match(line):
        return re.compile(rf"\A[\s>]*+{opening['fence']}{opening['fence'][0]}*+\s*+\Z")
    if opening := _ELEMENT.match(line):
        return re.compile(f"</{opening['tag']}>", re.IGNORECASE)
    if is_first and line.rstrip() in ("---", "+++"):  # front matter
        return re.compile(rf"\A{re.escape(line.rstrip())}\s*+\Z")
    return None
