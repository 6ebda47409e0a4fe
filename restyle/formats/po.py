"""gettext's PO files, by Babel. It gives each message's line, and its strings are looked up from there."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser, escape, unescape

from restyle.formats.segment import Copy, Malformed, Segment, line_at, line_starts
from restyle.text.tokens import Span
from restyle.text.view import Shown, View

_STRING = r'"(?>(?:[^"\\\r\n]++|\\.)*)"'
_FIELD = re.compile(rf"\s*+(msgid_plural|msgid|msgstr(?:\[\d++\])?)[ \t]++({_STRING}(?>(?:\s*+{_STRING})*))")
_ENTRY_START = re.compile(r"(?<![^\r\n])[ \t]*+(?:#~[ \t]*+)?msgid\b")
_ENTRY_END = re.compile(r"\s*+(?:#|msgctxt|msgid\b|\Z)")
_SPECIAL = re.compile(r'\\(?:[0-7]{1,3}|x[0-9a-fA-F]++|.)|"(?:\s*+")?')
_HEADERS = re.compile(r"^(?:Language:.*+|Plural-Forms: *+nplurals *+= *+\d{1,2};)", re.MULTILINE)


class _Catalog(Catalog):
    def __setitem__(self, id: str | tuple[str, ...] | list[str], message: Message) -> None:
        if id and self.get(id, message.context):  # Babel would drop it
            raise Malformed(message.lineno or 1, "an earlier message has the same msgid and msgctxt")
        if not id:  # Babel refuses dates and a template's blanks that gettext takes
            message.string = "\n".join(_HEADERS.findall(str(message.string)))
        super().__setitem__(id, message)


def segments(source: str) -> Iterator[Segment]:
    parser = PoFileParser(catalog := _Catalog(), ignore_obsolete=True, abort_invalid=True)
    try:
        parser.parse(io.StringIO(source, newline=None))
    except PoFileError as error:
        raise Malformed(error.lineno + 1, str(error).rpartition(" on ")[0]) from error
    except (ValueError, IndexError) as error:
        raise Malformed(parser.offset + 1, "this message cannot be read") from error
    starts = line_starts(source)
    for message in catalog:
        if not (message.id and message.lineno):
            continue
        originals, translations = _fields(source, starts[message.lineno - 1])
        if message.fuzzy:  # gettext does not use it
            continue
        copies = {
            span: Copy(originals[min(index, len(originals) - 1)], span)
            for index, span in enumerate(translations)
            if not _view(source, span).text
        }
        if len(translations) == 1 and copies:  # a language's only form is the plural
            copies = {translations[0]: Copy(originals[-1], translations[0])}
        for span in translations:
            copy = copies.get(span)
            yield Segment(
                _view(source, copy.original if copy else span),
                key=message.id if isinstance(message.id, str) else message.id[0],
                escape=lambda text: escape(text)[1:-1],
                language=catalog.locale_identifier,
                copy=copy,
                other_forms=list(copies.values()),
            )


def entries(source: str) -> Iterator[Span]:
    """From each `msgid` to the next, even if it is fuzzy or obsolete."""
    return pairwise([*(found.start() for found in _ENTRY_START.finditer(source)), len(source)])


def _fields(source: str, place: int) -> tuple[list[Span], list[Span]]:
    """The quoted strings of the entry's `msgid` and `msgid_plural`, and those of each `msgstr`."""
    originals: list[Span] = []
    translations: list[Span] = []
    while (field := _FIELD.match(source, place)) and not (originals and field[1] == "msgid"):
        (originals if field[1].startswith("msgid") else translations).append(field.span(2))
        place = field.end()
    if not (originals and translations and _ENTRY_END.match(source, place)):
        place = len(source) - len(source[place:].lstrip())
        raise Malformed(line_at(source, place), "a keyword or a whole quoted string was expected")
    return originals, translations


def _view(source: str, strings: Span) -> View:
    start, end = strings[0] + 1, strings[1] - 1
    special = (
        Shown(*found.span(), "", is_seam=True)
        if found[0][0] == '"'
        else Shown(*found.span(), unescape(f'"{found[0]}"'))
        for found in _SPECIAL.finditer(source, start, end)
    )
    return View.replacing(source, start, end, special)
