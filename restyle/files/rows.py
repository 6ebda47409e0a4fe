"""Streaming the rows of a user's table, whatever its format."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from zipfile import BadZipFile

from restyle.errors import RestyleError
from restyle.files import delimited
from restyle.files.columns import Column, likeliest_header, plain
from restyle.files.reading import open_text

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
    ".gz",
    ".bz2",
    ".xz",
}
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

    @property
    def name(self) -> str:
        return str(self.path) if self.sheet is None else f"{self.path}, sheet {self.sheet!r}"

    def place(self, row: Row) -> str:
        return f"{self.name}, {'line' if self.format in ('csv', 'jsonl') else 'row'} {row.number}"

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
        return re.sub(r"\A'(?=\s*[=+@-])", "", self.text(row, position).strip())


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS


def as_text(value: Any) -> str:
    """A cell as a person would type it."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON's half emoji
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@contextmanager
def open_table(path: Path, wanted: Sequence[Column]) -> Iterator[Table]:
    with open_tables(path, wanted) as tables:
        if len(tables) > 1:
            sheets = ", ".join(repr(table.sheet) for table in tables)
            raise RestyleError(f"{path} has a table on each of the sheets {sheets}: save one of them alone")
        yield tables[0]


@contextmanager
def open_tables(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    """The tables in a file that have the wanted columns. Only a workbook can have more than one."""
    if path.suffix.lower() in _UNREADABLE:
        raise RestyleError(
            f"cannot read {path}: save it as CSV, TSV, JSON Lines, Parquet, xlsx or plain text"
        )
    openers = {"csv": _open_csv, "jsonl": _open_json, "parquet": _open_parquet, "xlsx": _open_xlsx}
    with openers[_FORMATS.get(path.suffix.lower(), "csv")](path, wanted) as tables:
        fitting = [table for table in tables if all(column.positions(table.columns) for column in wanted)]
        for table in fitting or [tables[likeliest_header([table.columns for table in tables], wanted)]]:
            table.found = [column.position(table.columns, table.name) for column in wanted]
        yield fitting


def _padded(records: Iterable[tuple[int, list[Any]]], width: int, filler: Any) -> Iterator[Row]:
    return (Row(number, cells + [filler] * (width - len(cells))) for number, cells in records)


@contextmanager
def _open_csv(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    with open_text(path) as file:
        dialect, titles, columns = delimited.find_header(file, path, wanted)
        rows = _padded(delimited.records(file, path, dialect, len(titles)), len(columns), "")
        yield [Table(path, "csv", columns, islice(rows, 1, None), titles, dialect)]


@contextmanager
def _open_json(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    with open_text(path) as file:
        is_array = file.read(1024).lstrip().startswith("[")
        file.seek(0)
        rows = _json_array(file, path) if is_array else _json_lines(file, path)
        first = list(islice(rows, _KEYS_WITHIN))
        columns = list(first[0].cells) if first else []
        known = set(map(plain, columns))
        for key in (key for row in first for key in row.cells):
            if plain(key) not in known:
                known.add(plain(key))
                columns.append(key)
        yield [Table(path, "json" if is_array else "jsonl", columns, chain(first, rows))]


def _json_lines(file: TextIO, path: Path) -> Iterator[Row]:
    for number, line in enumerate(file, 1):
        line = line.lstrip("\ufeff")  # joined files each bring their byte-order mark
        yield _json_row(_parse_json(line, path, number) if line.strip() else {}, number, f"{path}, line")


def _json_array(file: TextIO, path: Path) -> Iterator[Row]:
    for number, record in enumerate(_parse_json(file.read(), path, 1), 1):
        yield _json_row(record, number, f"{path}, row")


def _parse_json(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text.rstrip(), strict=False)
    except json.JSONDecodeError as error:
        place = f"{path}, line {first_line + error.lineno - 1}"
        raise RestyleError(f"{place} is not valid JSON ({error.msg}). Give one object a line.") from error


def _json_row(record: Any, number: int, place: str) -> Row:
    if not isinstance(record, dict):
        raise RestyleError(f'{place} {number} is not a JSON object such as {{"text": "..."}}')
    return Row(number, record)


@contextmanager
def _open_parquet(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def guarded(batches: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from batches
        except (pa.ArrowException, OSError) as error:
            raise RestyleError(f"{path} is damaged: {' '.join(str(error).split())}") from error

    with path.open("rb") as file:
        try:
            parquet = pq.ParquetFile(file)
        except (pa.ArrowException, OSError) as error:
            raise RestyleError(f"{path} is not a Parquet file, or is damaged") from error
        cells = (
            list(values)
            for batch in guarded(parquet.iter_batches(4096))
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        rows = (Row(*numbered) for numbered in enumerate(cells, 1))
        schema = parquet.schema_arrow
        yield [Table(path, "parquet", schema.names, rows, schema=schema, size=parquet.metadata.num_rows)]


@contextmanager
def _open_xlsx(path: Path, wanted: Sequence[Column]) -> Iterator[list[Table]]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
    with path.open("rb") as file:
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except (BadZipFile, KeyError, SyntaxError, ValueError) as error:
            raise RestyleError(f"{path} is not an xlsx workbook, or is damaged or has a password") from error
        with closing(book):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield [_sheet_table(sheet, path, wanted) for sheet in visible or book.worksheets]


def _sheet_table(sheet: Any, path: Path, wanted: Sequence[Column]) -> Table:
    size, values = sheet.max_row, _sheet_values(sheet, path)
    first = list(islice(values, delimited.HEADER_WITHIN)) or [[]]
    top = likeliest_header([list(map(as_text, cells)) for cells in first], wanted)
    columns = list(map(as_text, first[top]))
    rows = _padded(enumerate(chain(first[top + 1 :], values), top + 2), len(columns), None)
    return Table(path, "xlsx", columns, rows, first[:top], sheet=sheet.title, size=size)


def _sheet_values(sheet: Any, path: Path) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too small a size, which would hide rows
    try:
        for cells in sheet.iter_rows(values_only=True):
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
    except (BadZipFile, SyntaxError) as error:
        raise RestyleError(f"{path} is damaged: {error}") from error
