"""The string values of JSON, by the standard library's parser."""

import json
import re
from collections.abc import Iterator
from functools import partial

from restyle.formats.segment import Malformed, Segment
from restyle.text.markup.messages import JSON_STRING, json_escapes
from restyle.text.tokens import word_set
from restyle.text.view import Shown, View

_NOTES = ("@", "$", "//", "_comment")  # how the keys of notes and metadata begin
_DESCRIPTOR = word_set("description id file start end line col")  # all that FormatJS has beside a message
_EXTENSION_NOTE = re.compile(r"[^.]++\.(?:description|placeholders\.[^.]++\.example)")


def segments(source: str) -> Iterator[Segment]:
    try:
        # As tuples, objects keep a key that is repeated.
        paths = list(_paths(root := json.loads(source, object_pairs_hook=tuple, parse_int=float)))
    except json.JSONDecodeError as error:
        raise Malformed(error.lineno, error.msg) from error
    declared = dict(root).get("@@locale") if isinstance(root, tuple) else None  # as in Flutter's ARB
    language = declared if isinstance(declared, str) else None
    values = (string.span(1) for string in JSON_STRING.finditer(source) if not string[2])
    escape = partial(_escaped, only_ascii=source.isascii() and "\\u" in source)
    for (path, is_note), span in zip(paths, values, strict=True):
        if not is_note:
            escapes = (Shown(*found) for found in json_escapes(source, *span))
            yield Segment(View.replacing(source, *span, escapes), ".".join(path), escape, language)


def extension_segments(source: str) -> Iterator[Segment]:
    """Of a browser extension's `messages.json`. Elsewhere, a `description` beside a `message` is prose."""
    return (segment for segment in segments(source) if not _EXTENSION_NOTE.fullmatch(segment.key))


def _paths(
    value: object, path: tuple[str, ...] = (), is_note: bool = False
) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The keys that lead to each string, in order, and whether it is a note."""
    if isinstance(value, str):
        yield path, is_note
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _paths(inner, (*path, str(index)), is_note)
    elif isinstance(value, tuple):
        notes = _DESCRIPTOR if {key for key, _ in value} - _DESCRIPTOR == {"defaultMessage"} else ()
        for key, inner in value:
            yield from _paths(inner, (*path, key), is_note or key in notes or key.startswith(_NOTES))


def _escaped(text: str, *, only_ascii: bool) -> str:
    return json.dumps(text, ensure_ascii=only_ascii)[1:-1]
