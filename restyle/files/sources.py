"""Where texts come from: an argument, a pipe, a file of lines or a table."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from restyle.errors import RestyleError
from restyle.files.columns import TEXT
from restyle.files.packing import suffix_of
from restyle.files.reading import UTF_8, checked_lines, decoding, open_text
from restyle.files.records import Record, Source
from restyle.files.rows import Row, Table, check_readable, is_table, open_table
from restyle.files.watching import file_behind, open_watched
from restyle.limits import check_text
from restyle.results import MAX_CHARACTERS


@contextmanager
def open_source(
    text: str | None, path: Path | None, column: str | None, encoding: str | None
) -> Iterator[Source]:
    """`text` if given, else the file at `path`, else standard input. With `column`, any file is a table."""
    if path is not None and (path.is_file() or not path.exists()):
        check_readable(path)
        if suffix_of(path) in (".po", ".pot"):  # a line alone does not show that it goes on with a msgid
            raise RestyleError(f"{path} is a gettext file, not lines of text: use `restyle fix`")
        if is_table(path) or column is not None:
            with open_table(path, [TEXT.named(column)], encoding) as table:
                yield Source(table, _rows(table))
        else:
            with open_text(path, encoding) as file:
                yield _plain(_lines(file, str(path)))
    elif column is not None:
        raise RestyleError("--text names a column of a table: give the table's file with --input")
    elif text is not None:
        check_text(text, "the text")
        yield _plain(iter([Record(text, Row(1, [text]))]))
    else:
        # A pipe can be read only once, so its encoding cannot be found out beforehand.
        name, redirected = str(path or "standard input"), path or file_behind(sys.stdin)
        with sys.stdin.buffer if redirected is None else open_watched(redirected, name) as pipe:
            file = decoding(pipe, encoding if encoding and encoding != UTF_8 else "utf-8-sig")
            yield _plain(_lines(file, name))


def _plain(records: Iterator[Record]) -> Source:
    return Source(Table(Path(), "text", ["text"], iter(()), found=[0]), records)


def _lines(file: TextIO, name: str) -> Iterator[Record]:
    longest = MAX_CHARACTERS + len("\r\n")  # an endless line is refused, not read
    for number, line in enumerate(checked_lines(file, name, longest), 1):
        text = line.rstrip("\r\n")
        check_text(text, f"{name}, line {number}")
        if "\0" in text:
            raise RestyleError(f"{name} is not plain text: line {number} has a NUL character")
        yield Record(text, Row(number, [text]), line[len(text) :])


def _rows(table: Table) -> Iterator[Record]:
    for row in table.rows:
        text = table.text(row, table.found[0])
        check_text(text, f"the text in {table.place(row)}")
        yield Record(text, row)
