"""A query's result, on a terminal or in a file."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
from rich.cells import cell_len

from restyle.artifacts.disk import overwritten
from restyle.files.cells import as_exact_text
from restyle.files.rows import Row, Table
from restyle.files.sinks import open_table_sink
from restyle.text.controls import visible

_NESTED_WIDTH = 60  # a list of resamples would fill a screen


def table_lines(result: duckdb.DuckDBPyRelation) -> Iterator[str]:
    rows = result.fetchall()
    cells = [list(map(visible, result.columns)), *([_shown(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    to_right = [any(_is_number(row[place]) for row in rows) for place in range(len(widths))]
    for line in (cells[0], ["-" * width for width in widths], *cells[1:]):
        gaps = (" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        parts = zip(line, gaps, to_right, strict=True)
        yield "  ".join(gap + text if right else text + gap for text, gap, right in parts).rstrip()


def write_result(result: duckdb.DuckDBPyRelation, output: Path | None) -> None:
    """In the format of the suffix, or else as CSV. Without `output`, to standard output."""
    if output and output.suffix.lower() in (".parquet", ".pq"):
        with overwritten(output) as draft:
            result.to_parquet(str(draft), compression="zstd")
        return
    texts = [place for place, kind in enumerate(result.types) if kind.id == "varchar"]
    table = Table(Path(), "csv", result.columns, iter(()), found=texts)
    with open_table_sink(table, output, {}) as write:
        write([(Row(0, row), ()) for row in result.fetchall()])


def _shown(value: Any) -> str:
    text = as_exact_text(round(value, 4) if isinstance(value, float) and abs(value) >= 0.01 else value)
    if isinstance(value, list | tuple | dict) and len(text) > _NESTED_WIDTH:
        text = text[: _NESTED_WIDTH - 1] + "…"
    return "NULL" if value is None else visible(text)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Decimal)
