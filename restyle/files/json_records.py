"""The objects of a JSON Lines file, or of a JSON array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from restyle.errors import RestyleError
from restyle.files.cells import JsonNumber

_DEEPEST = 100  # Python's parser and writer both recurse
_STRING_OR_BRACKET = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|(?P<opens>[\[{])|(?P<closes>[\]}])', re.DOTALL)
_DECODER = json.JSONDecoder(parse_float=JsonNumber, parse_int=JsonNumber, strict=False)

Records = Iterator[tuple[int, dict[str, Any]]]


def of_lines(file: TextIO, path: Path) -> Records:
    for number, line in enumerate(file, 1):
        line = line.lstrip("\ufeff")  # joined files each bring their byte-order mark
        yield number, _object(_parse(line, path, number) if line.strip() else {}, f"{path}, line {number}")


def of_array(file: TextIO, path: Path) -> Records:
    for number, record in enumerate(_parse(file.read(), path, 1), 1):
        yield number, _object(record, f"{path}, row {number}")


def _parse(text: str, path: Path, first_line: int) -> Any:
    def place(offset: int) -> str:
        line = first_line + text.count("\n", 0, offset)
        return f"{path}, line {line}"

    if (offset := _too_deep_at(text)) is not None:
        raise RestyleError(f"{place(offset)} is nested deeper than the limit of {_DEEPEST} levels")
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        raise RestyleError(
            f"{place(error.pos)} is not valid JSON ({error.msg}). Give one object a line."
        ) from error


def _too_deep_at(text: str) -> int | None:
    if text.count("[") + text.count("{") > _DEEPEST:
        depth = 0
        for token in _STRING_OR_BRACKET.finditer(text):
            depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
            if depth > _DEEPEST:
                return token.start()
    return None


def _object(record: Any, place: str) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise RestyleError(f'{place} is not a JSON object such as {{"text": "..."}}')
    return record
