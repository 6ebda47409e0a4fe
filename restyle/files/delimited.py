"""CSV and its relatives, through the standard reader: it retypes nothing and guesses nothing."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from restyle.errors import RestyleError
from restyle.files.columns import Column, likeliest_header

HEADER_WITHIN = 20  # rows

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
) -> tuple[Dialect, list[list[str]], list[str]]:
    """The file's dialect, title rows and header. Leaves `file` at the start of the header."""
    lines = list(islice(file, HEADER_WITHIN)) or [""]
    delimiters = "\t,;|" if path.suffix.lower() in (".tsv", ".tab") else ",\t;|"
    # Two lines at a time, since a column's name may be wrapped.
    candidates = [
        next(csv.reader(lines[top : top + 2], delimiter=delimiter, skipinitialspace=True), [])
        for top in range(len(lines))
        for delimiter in delimiters
    ]
    best = likeliest_header(candidates, wanted)
    top, choice = divmod(best, len(delimiters))
    header, delimiter = lines[top], delimiters[choice]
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
    return dialect, titles, candidates[best]


def records(file: TextIO, path: Path, dialect: Dialect, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """The header and then each row, with the number of the line on which it starts."""
    reader, number, width = dialect.reader(file), skipped + 1, None
    try:
        for cells in reader:
            width = width or len(cells)
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                raise RestyleError(
                    f"{path}, line {number} has {len(cells)} cells, but the header has {width}. "
                    f"Put double quotes around a text that contains {dialect.delimiter!r}."
                )
            yield number, cells[:width]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise RestyleError(
            f"{path}, line {number}: a double quote is out of place ({error}). "
            'Put quotes around the whole cell, and write each " inside it as "".'
        ) from error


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
