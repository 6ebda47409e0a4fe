"""Writing a table again with more columns, in any format."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any, BinaryIO, TextIO

from restyle.errors import RestyleError
from restyle.files import spreadsheets
from restyle.files.cells import as_exact_text, as_json
from restyle.files.columns import plain
from restyle.files.delimited import TABBED
from restyle.files.packing import suffix_of
from restyle.files.rows import Row, Table

_ROW_GROUP = 16_384

Added = Mapping[str, type]  # the new columns, each `str` or `float`
Pairs = Sequence[tuple[Row, Sequence[Any]]]  # rows, each with its new cells
Write = Callable[[Pairs], None]


def delimited(stream: TextIO, table: Table, added: Added, suffix: str) -> Write:
    dialect = table.dialect
    same = dialect is not None and suffix in ("", suffix_of(table.path))
    delimiter = dialect.delimiter if dialect and same else "\t" if suffix in TABBED else ","
    newline = dialect.newline if dialect else "\n"
    raw = dialect is not None and same and not dialect.quoted
    texts = {*table.found, len(table.columns)}
    # The writer quotes a line break only if its own line ending has that character, so it gets both.
    lines = SimpleNamespace(write=lambda line: stream.write(line.removesuffix("\r\n") + newline))
    writer = csv.writer(lines, delimiter=delimiter)

    def write_row(cells: Iterable[Any]) -> None:
        row = [spreadsheets.csv_cell(cell, prose=i in texts) for i, cell in enumerate(cells)]
        if raw:
            lines.write(delimiter.join(row) + "\r\n")
        else:
            writer.writerow([] if row == [""] else row)  # a blank title line stays blank

    return _row_by_row(write_row, table, added)


@contextmanager
def json_records(stream: TextIO, table: Table, added: Added, *, array: bool) -> Iterator[Write]:
    names, separator = _distinct(_header(table, added)), "\n"

    def write(pairs: Pairs) -> None:
        nonlocal separator
        for row, new in pairs:
            if isinstance(record := row.cells, dict):
                keys = _distinct([*record, *names[-len(added) :]])[len(record) :]
                fields = record and record | dict(zip(keys, new, strict=True))
            else:
                fields = dict(zip(names, _named_cells(table, row, new), strict=True))
            stream.write(separator + as_json(fields) if array else (as_json(fields) if fields else "") + "\n")
            separator = ",\n"

    stream.write("[" if array else "")
    yield write
    stream.write("\n]\n" if array else "")


@contextmanager
def parquet(file: BinaryIO, table: Table, added: Added) -> Iterator[Write]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from restyle.files.parquet_rows import slices_of

    # Only Parquet declares its types. A stream of other rows could change type anywhere, so they stay text.
    header = _distinct(_header(table, added))
    names = header[: -len(added)]
    kinds = [pa.float64() if kind is float else pa.string() for kind in added.values()]
    fields = list(table.schema) if table.schema else [(as_exact_text(name), pa.string()) for name in names]
    schema = pa.schema(
        [*fields, *zip(header[len(names) :], kinds, strict=True)], table.schema and table.schema.metadata
    )
    group: list[Any] = []

    def flush() -> None:
        writer.write_table(pa.Table.from_batches(group, schema))
        group.clear()

    def write(pairs: Pairs) -> None:
        columns = list(zip(*(_named_cells(table, *pair) for pair in pairs), strict=True))
        if table.schema:
            arrays = pa.Table.from_batches(slices_of([row.cells for row, _ in pairs])).columns
        else:
            arrays = [
                pa.array([None if cell is None else as_exact_text(cell) for cell in cells], pa.string())
                for cells in columns[: len(names)]
            ]
        arrays += [pa.array(cells, kind) for cells, kind in zip(columns[len(names) :], kinds, strict=True)]
        group.extend(pa.Table.from_arrays(arrays, schema=schema).to_batches())
        if sum(map(len, group)) >= _ROW_GROUP or sum(batch.nbytes for batch in group) > 1 << 25:
            flush()

    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        yield write
        flush()


@contextmanager
def xlsx(file: BinaryIO, table: Table, added: Added) -> Iterator[Write]:
    with spreadsheets.open_sheet(file, table.sheet) as append:
        yield _row_by_row(append, table, added)


def _row_by_row(write_row: Callable[[Iterable[Any]], None], table: Table, added: Added) -> Write:
    """Writes the titles and the header at once."""
    for cells in (*table.titles, _header(table, added)):
        write_row(cells)

    def write(pairs: Pairs) -> None:
        for row, new in pairs:
            write_row(_cells(table, row, new))

    return write


def _header(table: Table, added: Added) -> list[str]:
    return [*table.columns, *_distinct([*table.columns, *added])[len(table.columns) :]]


def _distinct(names: Sequence[str]) -> list[str]:
    """A name that is taken gets a number: `status`, then `status_2`."""
    taken: dict[str, str] = {}
    for name in names:
        unique, number = name, 1
        while unique.casefold() in taken:
            number += 1
            unique = f"{name}_{number}"
        taken[unique.casefold()] = unique
    return list(taken.values())


def _cells(table: Table, row: Row, new: Sequence[Any]) -> list[Any]:
    """In the header's order. A blank row stays blank, and cells beyond the header move to the right."""
    cells, width = row.cells, len(table.columns)
    if isinstance(cells, dict):
        values = {plain(key): value for key, value in cells.items()}
        if len(values) < len(cells) or not values.keys() <= set(map(plain, table.columns)):
            raise RestyleError(f"{table.place(row)} has keys that fit no column: write JSON Lines instead")
        cells = [values.get(plain(name)) for name in table.columns]
    elif any(isinstance(cells[position], bytes) for position in table.found):
        cells = list(cells)  # some Parquet files do not mark their texts as strings
        for position in table.found:
            if isinstance(cells[position], bytes):
                with suppress(UnicodeDecodeError):
                    cells[position] = cells[position].decode()
    blank = all(cell is None or cell == "" for cell in cells)
    return [*cells[:width], *([None] * len(new) if blank else new), *cells[width:]]


def _named_cells(table: Table, row: Row, new: Sequence[Any]) -> list[Any]:
    cells, width = _cells(table, row, new), len(table.columns) + len(new)
    if any(cell is not None for cell in cells[width:]):
        raise RestyleError(
            f"{table.place(row)} has a cell in a column with no name: write xlsx or CSV instead"
        )
    return cells[:width]
