"""Streaming the rows of a user's table, whatever its format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from restyle.errors import RestyleError
from restyle.files import delimited, headers, json_records
from restyle.files.cells import UncomputedFormula, as_text
from restyle.files.columns import TEXT, Column, MissingColumn, plain
from restyle.files.packing import open_bytes, suffix_of
from restyle.files.reading import open_text
from restyle.files.workbooks import Sheet, open_sheets

_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
}
_UNREADABLE = {
    ".xls",
    ".xlsb",
    ".ods",
    ".numbers",
    ".doc",
    ".docx",
    ".rtf",
    ".pdf",
    ".zip",
    ".tar",
    ".tgz",
    ".zst",
    ".bz2",
    ".xz",
}
_FENCE = "```"
_KEYS_WITHIN = 1000  # JSON records


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: Any  # a list at least as wide as the header, or a JSON record's own dictionary


@dataclass
class Table:
    path: Path
    format: str
    columns: list[str]
    rows: Iterator[Row]
    titles: list[list[Any]] = field(default_factory=list)  # the rows above the header
    dialect: delimited.Dialect | None = None
    schema: Any = None  # Parquet's
    sheet: str | None = None
    size: int | None = None  # about how many rows there are, if the file says
    found: list[int] = field(default_factory=list)  # the position of each wanted column
    is_headed: bool = True  # false if the wanted names are only in rows that look like data

    @property
    def name(self) -> str:
        return str(self.path) if self.sheet is None else f"{self.path}, sheet {self.sheet!r}"

    def place(self, row: Row) -> str:
        return f"{self.name}, {'line' if self.format in ('csv', 'jsonl') else 'row'} {row.number}"

    def head(self, count: int) -> list[Row]:
        """The first rows, which are still to come in `rows`."""
        first = list(islice(self.rows, count))
        self.rows = chain(first, self.rows)
        return first

    def text(self, row: Row, position: int) -> str:
        if not isinstance(row.cells, dict):
            value = row.cells[position]
        elif (name := self.columns[position]) in row.cells:
            value = row.cells[name]
        else:
            value = next((value for key, value in row.cells.items() if plain(key) == plain(name)), None)
        if isinstance(value, list | dict):
            raise RestyleError(f"{self.place(row)}: {self.columns[position]!r} holds several values, not one")
        return as_text(value)

    def prose(self, row: Row, position: int) -> str:
        """Without the apostrophe by which a CSV file of ours keeps a text from being a formula."""
        text = self.text(row, position).strip()
        return re.sub(r"\A'(?=\s*[=+@-])", "", text) if self.format == "csv" else text


def is_table(path: Path) -> bool:
    return suffix_of(path) in _FORMATS


def check_readable(path: Path) -> None:
    if suffix_of(path) in _UNREADABLE:
        raise RestyleError(
            f"cannot read {path}: save it as CSV, TSV, JSON Lines, Parquet, xlsx or plain text"
        )


def is_text(path: Path) -> bool:
    return suffix_of(path) not in _UNREADABLE and _FORMATS.get(suffix_of(path)) not in ("parquet", "xlsx")


@contextmanager
def open_table(path: Path, wanted: Sequence[Column], encoding: str | None = None) -> Iterator[Table]:
    with open_tables(path, wanted, encoding) as tables:
        if len(tables) > 1:
            sheets = ", ".join(repr(table.sheet) for table in tables)
            raise RestyleError(f"{path} has a table on each of the sheets {sheets}: save one of them alone")
        yield tables[0]


@contextmanager
def open_tables(path: Path, wanted: Sequence[Column], encoding: str | None = None) -> Iterator[list[Table]]:
    """The tables in a file that have the wanted columns. Only a workbook can have more than one."""
    check_readable(path)
    kind = _FORMATS.get(suffix_of(path), "csv")
    if is_text(path):
        opened = _open_json(path, encoding) if kind == "jsonl" else _open_csv(path, wanted, encoding)
    else:
        opened = _open_parquet(path) if kind == "parquet" else _open_xlsx(path, wanted)

    def matches(table: Table) -> int:
        return table.is_headed * sum(bool(column.positions(table.columns)) for column in wanted)

    with opened as tables:
        fitting = [table for table in tables if matches(table) == len(wanted)]
        closest = max(tables, key=lambda table: (matches(table), sum(map(bool, table.columns))))
        for table in fitting or [closest]:  # which raises the error that says what it lacks
            table.found = [column.position(table.columns, table.name) for column in wanted]
            if wanted and not table.is_headed:
                raise MissingColumn(f"{table.name} seems to have no header: add a row that names its columns")
            if TEXT in wanted:
                _check_holds_text(table, table.found[wanted.index(TEXT)])
        yield fitting


def _check_holds_text(table: Table, position: int) -> None:
    """Many a table's `comments` or `reviews` is a count."""
    first = table.head(headers.HEADER_WITHIN)
    texts = [text for row in first if (text := table.text(row, position).strip())]
    cells = (
        cell for row in first for cell in (row.cells.values() if isinstance(row.cells, dict) else row.cells)
    )
    has_prose = any(isinstance(cell, str) and headers.is_prose(cell) for cell in cells)
    if (
        texts
        and all(map(headers.is_number, texts))
        and has_prose
        and plain(table.columns[position]) != "text"
    ):
        raise RestyleError(
            f"{table.name}: the column {table.columns[position]!r} holds numbers, not texts. {TEXT.advice}"
        )


def _padded(records: Iterable[tuple[int, list[Any]]], width: int, filler: Any) -> Iterator[Row]:
    return (Row(number, cells + [filler] * (width - len(cells))) for number, cells in records)


@contextmanager
def _open_csv(path: Path, wanted: Sequence[Column], encoding: str | None) -> Iterator[list[Table]]:
    with open_text(path, encoding) as file:
        dialect, titles, columns, header = delimited.find_header(file, path, wanted)
        rows = _padded(delimited.records(file, path, dialect, len(titles)), len(columns), "")
        if any(title and title[0].startswith(_FENCE) for title in titles):  # copied from a chat or a README
            rows = (row for row in rows if "".join(row.cells).strip() != _FENCE)
        yield [
            Table(path, "csv", columns, islice(rows, 1, None), titles, dialect, is_headed=header.matches > 0)
        ]


@contextmanager
def _open_json(path: Path, encoding: str | None) -> Iterator[list[Table]]:
    with open_text(path, encoding) as file:
        is_array = file.read(1024).lstrip().startswith("[")
        file.seek(0)
        records = json_records.of_array(file, path) if is_array else json_records.of_lines(file, path)
        rows = (Row(*numbered) for numbered in records)
        first = list(islice(rows, _KEYS_WITHIN))
        columns = list(first[0].cells) if first else []
        known = set(map(plain, columns))
        for key in (key for row in first for key in row.cells):
            if plain(key) not in known:
                known.add(plain(key))
                columns.append(key)
        yield [Table(path, "json" if is_array else "jsonl", columns, chain(first, rows))]


@contextmanager
def _open_parquet(path: Path) -> Iterator[list[Table]]:
    import pyarrow as pa

    from restyle.files.parquet_rows import open_parquet, rows_of

    def guarded(rows: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from rows
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise RestyleError(f"{path} is damaged: {' '.join(str(error).split())}") from error

    with open_bytes(path) as file:
        try:
            parquet = open_parquet(file)
        except (pa.ArrowException, OSError) as error:
            raise RestyleError(f"{path} is not a Parquet file, or is damaged") from error
        rows = (Row(*numbered) for numbered in enumerate(guarded(rows_of(parquet)), 1))
        schema = parquet.schema_arrow
        yield [Table(path, "parquet", schema.names, rows, schema=schema, size=parquet.metadata.num_rows)]


@contextmanager
def _open_xlsx(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    with open_sheets(path) as sheets:
        yield [_sheet_table(sheet, path, wanted) for sheet in sheets]


def _sheet_table(sheet: Sheet, path: Path, wanted: Sequence[Column]) -> Table:
    first = list(islice(sheet.rows, headers.ROWS_LOOKED_AT)) or [[]]
    grid = [
        [cell.formula if isinstance(cell, UncomputedFormula) else as_text(cell) for cell in cells]
        for cells in first
    ]
    top, matches, _ = headers.find_header(grid, wanted)
    columns = grid[top]
    rows = _padded(enumerate(chain(first[top + 1 :], sheet.rows), top + 2), len(columns), None)
    return Table(
        path, "xlsx", columns, rows, first[:top], sheet=sheet.title, size=sheet.size, is_headed=matches > 0
    )
