"""Bytes to text, in the encoding that the user names or else the one that chardet does."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

from restyle.errors import RestyleError
from restyle.files.packing import MEGABYTE, open_bytes

UTF_8 = "utf-8"

_GUESSED_FROM = 32 * MEGABYTE
# Bytes that cannot be decoded leave a mark which no text holds, so that their line can be named.
_UNDECODED, _MARKING = "\udcff", "restyle.mark"
codecs.register_error(_MARKING, lambda error: (_UNDECODED, error.end))

# Python's `utf-16` would drop the mark, and write its own order of bytes.
_BY_MARK = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}

# What a line holds, read as UTF-8, if it is UTF-8 by more than chance, as `NESCAFÉ®` in Windows-1252 is.
_UTF_8_IN_SINGLE_BYTES = re.compile(r"[\xa0-\u017f\u0800-\U0010ffff]|[^\0-\x7f]{3}")
_UTF_8_IN_DOUBLE_BYTES = re.compile(r"[\u0800-\U0010ffff]{3}")
_UTF_8_IN_UTF_16 = re.compile(r"\A[^\0 ]*+ [^\0]*\n\Z")


def codec_named(name: str) -> str:
    """One spelling for each encoding."""
    try:
        b"text".decode(name, _MARKING)  # Python's codecs include some, such as `hex`, that give no text
    except (LookupError, ValueError) as error:
        raise RestyleError(
            f"there is no encoding {name!r}: name one such as utf-8, utf-16, windows-1252 or gbk"
        ) from error
    codec = codecs.lookup(name).name
    return UTF_8 if codec == "utf-8-sig" else re.sub(r"^cp(?=125\d$)", "windows-", codec)


def marked_encoding(content: bytes) -> str | None:
    """The encoding that a byte-order mark states. It decodes the mark too, and so writes the same bytes."""
    return next((name for mark, name in _BY_MARK.items() if content.startswith(mark)), None)


def encoding_of(path: Path) -> str:
    """A guess, which is told to the user unless it is UTF-8."""
    import chardet

    with open_bytes(path) as file:
        sample = file.read(_GUESSED_FROM + 1)  # the last byte shows that the file goes on
    # A workspace stores the name, so it must fit later rows too: Latin-1 lacks Windows-1252's quotes.
    guess = chardet.detect(
        sample, max_bytes=_GUESSED_FROM, prefer_superset=True, compat_names=False, no_match_encoding=None
    )["encoding"]
    # For ASCII, chardet's superset is Windows-1252, but later rows are far likelier to be UTF-8.
    encoding = UTF_8 if guess is None or (guess == "cp1252" and sample.isascii()) else codec_named(guess)
    if encoding != UTF_8:
        with open_text(path, encoding):  # a file that will be refused gets no note besides
            print(
                f"note: {path} is not UTF-8, and is read as {encoding}. "
                "If its text looks wrong, name another with --encoding.",
                file=sys.stderr,
            )
    return encoding


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a file of any size, with its line ends as they are. All of it is checked before any is used."""
    encoding = encoding or encoding_of(path)
    with open_bytes(path) as raw:
        has_bom = raw.read(3) == codecs.BOM_UTF8
        raw.seek(0)
        file = decoding(raw, "utf-8-sig" if has_bom and encoding == UTF_8 else encoding)
        for _ in checked_lines(file, path, MEGABYTE):
            pass
        file.seek(0)
        yield file


def decoding(stream: BinaryIO, encoding: str) -> TextIO:
    """To be read through `checked_lines`."""
    return io.TextIOWrapper(stream, encoding, errors=_MARKING, newline="")


def checked_lines(file: TextIO, name: object, longest: int) -> Iterator[str]:
    """Each line, or each piece of one that is longer. One that is in another encoding is an error."""
    encoding, number = codec_named(file.encoding), 1
    try:
        for line in iter(partial(file.readline, longest), ""):
            if not line.isascii():
                if encoding != UTF_8 and _is_utf_8(line, encoding):
                    raise _other_encoding(f"{name}, line {number} is UTF-8, {_odd_line(file, encoding)}")
                if _UNDECODED in line:
                    raise _other_encoding(f"{name}, line {number} is not in {encoding}")
            yield line
            number += line[-1] in "\r\n"
    except UnicodeError as error:  # UTF-16 that lacks its byte-order mark
        raise _other_encoding(f"{name} is not in {encoding}") from error


def _is_utf_8(line: str, encoding: str) -> bool:
    """Most encodings make some text of any bytes, so a row of UTF-8 among theirs would pass, garbled."""
    if encoding.startswith("utf-16"):
        encoding, sign = "utf-16-be" if encoding.endswith("be") else "utf-16-le", _UTF_8_IN_UTF_16
    else:
        sign = _UTF_8_IN_DOUBLE_BYTES if "中".encode(encoding, "ignore") else _UTF_8_IN_SINGLE_BYTES
    try:
        return bool(sign.search(line.encode(encoding).decode()))
    except UnicodeError:
        return False


def _odd_line(file: TextIO, encoding: str) -> str:
    """In a file that is mostly UTF-8, the line to mend is the one that is not."""
    if file.seekable() and not encoding.startswith("utf-"):
        file.buffer.seek(0)
        for number, line in enumerate(file.buffer, 1):
            if _UNDECODED in line.decode(UTF_8, _MARKING):
                return f"but line {number} is not"
    return f"not {encoding}"


def _other_encoding(fault: str) -> RestyleError:
    return RestyleError(
        f"{fault}: save it as UTF-8 throughout, "
        "or name its encoding with --encoding (in a workspace, data.encoding says how it is read)"
    )
