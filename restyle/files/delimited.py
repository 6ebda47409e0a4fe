"""CSV and its relatives, through the standard reader: it retypes nothing and guesses nothing."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from restyle.errors import RestyleError
from restyle.files import headers
from restyle.files.columns import Column
from restyle.files.packing import suffix_of

TABBED = (".tsv", ".tab")
_STATED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?(?:\1|[\s,;])*', re.IGNORECASE)  # Excel's first line
_STRAY_RETURN = "\udc0d"  # hides a carriage return from the reader; no decoded text has it

csv.field_size_limit(2**31 - 1)  # whoever takes a text decides whether it is too long


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool
    spaced: bool  # typed by hand, with a space after each delimiter
    newline: str
    encoding: str

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.spaced, strict=strict
        )


def find_header(
    file: TextIO, path: Path, wanted: Sequence[Column]
) -> tuple[Dialect, list[list[str]], list[str], headers.Header]:
    """The file's dialect, title rows, column names and header. Leaves `file` at the start of the header."""
    lines = list(islice(file, headers.ROWS_LOOKED_AT)) or [""]
    stated = _STATED_DELIMITER.fullmatch(lines[0])
    delimiters = stated[1] if stated else "\t,;|" if suffix_of(path) in TABBED else ",\t;|"
    grids = {sign: _grid(["\n", *lines[1:]] if stated else lines, sign) for sign in delimiters}
    found = {sign: headers.find_header(grid, wanted) for sign, grid in grids.items()}
    if wanted:
        delimiter = max(delimiters, key=lambda sign: (found[sign].matches, found[sign].names))
    else:  # with no name to go by, a sentence's commas would pass for a header's
        delimiter = max(delimiters, key=lambda sign: (found[sign].names > 1, -found[sign].row))
    chosen = found[delimiter]
    if chosen.names == 1:
        # By a wrong delimiter, a title is the header of one column. One with a space after it is prose.
        wider = [
            sign for sign in delimiters if found[sign].names > 1 and f"{sign} " not in lines[found[sign].row]
        ]
        if wider and suffix_of(path) not in TABBED:
            delimiter, chosen = wider[0], found[wider[0]]
        elif not any(sign in lines[chosen.row] for sign in delimiters):
            delimiter = delimiters[0]
    top = chosen.row
    header = lines[top]
    dialect = Dialect(
        delimiter,
        quoted=True,
        spaced=header.count(f"{delimiter} ") == header.count(delimiter) > 0,
        newline=header[len(header.rstrip("\r\n")) :] or "\n",
        encoding=file.encoding,
    )
    if delimiter == "\t":
        dialect = replace(dialect, quoted=_is_quoted(_from_line(file, top), dialect, header.count("\t")))
    _from_line(file, top)
    titles: list[list[str]] = [next(dialect.reader([line], strict=False), []) for line in lines[:top]]
    return dialect, titles, grids[delimiter][top], chosen


def _grid(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """Two lines at a time, since a column's name may be wrapped."""
    return [
        next(csv.reader(lines[top : top + 2], delimiter=delimiter, skipinitialspace=True), [])
        for top in range(len(lines))
    ]


def records(file: TextIO, path: Path, dialect: Dialect, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """The header and then each row, with the number of the line on which it starts."""
    reader, number, width = dialect.reader(_whole_lines(file, dialect)), skipped + 1, None
    try:
        for cells in reader:
            width = width or len(cells)
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                raise RestyleError(
                    f"{path}, line {number} has {len(cells)} cells, but the header has {width}. "
                    f"Put double quotes around a text that contains {dialect.delimiter!r}."
                )
            yield number, [cell.replace(_STRAY_RETURN, "\r") for cell in cells[:width]]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise RestyleError(
            f"{path}, line {number}: a double quote is out of place ({error}). "
            'Put quotes around the whole cell, and write each " inside it as "".'
        ) from error


def _whole_lines(lines: Iterable[str], dialect: Dialect) -> Iterator[str]:
    """If the header ends in a line feed, a lone carriage return is text, unless it parts two full rows."""
    if dialect.newline == "\r":
        yield from lines
        return
    held: list[str] = []
    per_row, seen = None, 0  # delimiters
    for line in lines:
        in_line = line.count(dialect.delimiter)
        per_row = in_line if per_row is None else per_row
        if held and 0 < per_row <= min(seen, in_line):
            yield _STRAY_RETURN.join(held) + "\r"
            held, seen = [], 0
        if held and not line.strip("\r\n"):  # text mode on Windows doubles a carriage return
            yield _STRAY_RETURN.join(held) + "\r" + line
            held, seen = [], 0
        elif line.endswith("\r"):
            held.append(line[:-1])
            seen += in_line
        else:
            yield _STRAY_RETURN.join([*held, line]) if held else line
            held, seen = [], 0
    if held:
        yield _STRAY_RETURN.join(held)


def _from_line(file: TextIO, skipped: int) -> TextIO:
    file.seek(0)
    for _ in range(skipped):
        file.readline()
    return file


def _is_quoted(lines: Iterable[str], dialect: Dialect, tabs: int) -> bool:
    """Spreadsheets quote cells in a TSV. Scripts do not, and there a stray quote must not swallow rows."""
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    try:
        for _ in dialect.reader(remembered()):
            if tabs and len(record) > 1 and record[0].count("\t") == tabs == record[-1].count("\t"):
                return False
            record.clear()
    except csv.Error:
        return False
    return True
