"""Apps' strings: ICU's MessageFormat, and JSON."""

import json
import re
from collections.abc import Iterator

from restyle.text.markup.marks import Kind, Marks

_CHOICE = re.compile(r"\{\s*+[\w.-]++\s*+,\s*+(?:select|plural|selectordinal)\s*+,(?:\s*+offset:\s*+\d++)?")
_KEY = re.compile(r"\s*+(?:=?[\w.-]++\s*+\{|\})")
_BRACE = re.compile(r"'[{}][^']*+'|[{}]")  # an apostrophe before a brace quotes it
JSON_STRING = re.compile(r'"((?>(?:[^"\\]++|\\.)*))"(\s*+:)?')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.")
_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, which cannot be encoded


def mark_choices(text: str, marks: Marks) -> None:
    """All of a `select` or a `plural` but the text of its cases."""
    opened: list[bool] = []  # for each brace, whether it opened a case of a choice
    place = 0
    while brace := _BRACE.search(text, place):
        place = brace.end()
        if brace[0] == "{":
            choice = _CHOICE.match(text, brace.start())
            key = choice and _KEY.match(text, choice.end())
        else:
            key = _KEY.match(text, place) if brace[0] == "}" and opened and opened.pop() else None
        if key:
            marks.mark(brace.start(), place := key.end(), Kind.BLOCK)
        if text[place - 1] == "{":
            opened.append(bool(key))


def mark_json(text: str, marks: Marks) -> bool:
    """Whether it is an object or an array. Only a value of several words is then prose."""
    try:
        if not (text.lstrip().startswith(("{", "[")) and json.loads(text)):
            return False
    except (ValueError, RecursionError):
        return False
    read = 0
    for string in JSON_STRING.finditer(text):
        if not string[2] and " " in string[1]:
            marks.mark(read, string.start(1), Kind.BLOCK)
            read = string.end(1)
            marks.escapes |= {
                start: (end, shown) for start, end, shown in json_escapes(text, *string.span(1))
            }
    marks.mark(read, len(text), Kind.BLOCK)
    return True


def json_escapes(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The span of each escape in a string, and what it stands for."""
    for escape in _ESCAPE.finditer(text, start, end):
        yield *escape.span(), _SURROGATE.sub("\ufffd", json.loads(f'"{escape[0]}"'))
