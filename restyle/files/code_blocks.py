"""Blocks of code among lines of plain text. One of their lines, read alone, would pass for prose."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from restyle.results import MAX_CHARACTERS
from restyle.text.markup.front_matter import front_matter_end

T = TypeVar("T")

_RULES = ("---", "+++")  # around front matter
_PREFIX = r"[\s>]*+(?:(?:[-+*]|\d++[.)])\s++)?"  # of a block quote or a list's item
_FENCE = re.compile(_PREFIX + r"(?P<fence>`{3,}+(?=[^`]*+\Z)|~{3,}+(?=[^~]*+\Z))")
_ELEMENT = re.compile(r"\s*+(?:<\w++>)*?<(?P<tag>pre|script|style)(?![^\s>])(?!.*</(?P=tag)>)", re.IGNORECASE)


def with_blocks(lines: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """The lines of each block together, and every other line alone. What is not closed is no block."""
    held: list[T] = []
    closing, size, before = None, 0, None
    for line in lines:
        text = text_of(line)
        if closing and (size := size + len(text) + 1) > MAX_CHARACTERS:
            yield from ([each] for each in held)
            held, closing = [], None
        held.append(line)
        if not closing:
            closing, size = _closing_for(text, before), len(text)
        elif closing.search(text):
            closing = None
        if not closing:
            whole, before = "\n".join(map(text_of, held)), text
            is_prose = whole.startswith(_RULES) and not front_matter_end(whole)  # between two rules
            yield from ([each] for each in held) if is_prose else [held]
            held = []
    yield from ([each] for each in held)


def _closing_for(line: str, before: str | None) -> re.Pattern[str] | None:
    if before and before[0].isalnum() and len(line) >= len(before) and not line.strip("~"):
        return None  # it underlines a heading in reST
    if opening := _FENCE.match(line):
        fence, depth = opening["fence"], opening[0].count(">")
        return re.compile(rf"\A(?:\s*+>){{{depth}}}\s*+{fence}{fence[0]}*+\s*+\Z")
    if opening := _ELEMENT.match(line):
        return re.compile(f"</{opening['tag']}>", re.IGNORECASE)
    if before is None and line.rstrip() in _RULES:
        return re.compile(rf"\A{re.escape(line.rstrip())}\s*+\Z")
    return None
