"""The string values of JSON, by the standard library's parser."""

import json
from collections.abc import Iterator
from functools import partial

from restyle.formats.segment import Malformed, Segment
from restyle.text.markup.messages import JSON_STRING, json_escapes
from restyle.text.view import Shown, View

_NOTES = ("@", "$", "//", "_comment")  # how the keys of notes and metadata begin


def segments(source: str) -> Iterator[Segment]:
    try:
        # As tuples, objects keep a key that is repeated.
        paths = list(_paths(json.loads(source, object_pairs_hook=tuple, parse_int=float)))
    except json.JSONDecodeError as error:
        raise Malformed(error.lineno, error.msg) from error
    values = (string.span(1) for string in JSON_STRING.finditer(source) if not string[2])
    escape = partial(_escaped, only_ascii=source.isascii() and "\\u" in source)
    for path, span in zip(paths, values, strict=True):
        if not any(key.startswith(_NOTES) for key in path):
            escapes = (Shown(*found) for found in json_escapes(source, *span))
            yield Segment(View.replacing(source, *span, escapes), ".".join(path), escape)


def _paths(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The keys that lead to each string, in order."""
    if isinstance(value, str):
        yield path
    elif isinstance(value, tuple | list):
        for key, inner in value if isinstance(value, tuple) else enumerate(value):
            yield from _paths(inner, (*path, str(key)))


def _escaped(text: str, *, only_ascii: bool) -> str:
    return json.dumps(text, ensure_ascii=only_ascii)[1:-1]
