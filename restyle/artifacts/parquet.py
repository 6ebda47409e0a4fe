"""Parquet with declared schemas. Those are in `schemas/`, by subject."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from restyle.artifacts.disk import atomic
from restyle.errors import RestyleError

_ADDED, _MEANING = b"added", b"meaning"


def column(name: str, kind: pa.DataType, meaning: str) -> pa.Field:
    """`meaning` is its line in docs/sql.md."""
    return pa.field(name, kind, metadata={_MEANING: meaning})


def added(name: str, kind: pa.DataType, meaning: str = "") -> pa.Field:
    """A column that the files of an earlier release lack. There it reads as null."""
    return pa.field(name, kind, metadata={_MEANING: meaning, _ADDED: ""})


def meaning_of(field: pa.Field) -> str:
    return field.metadata[_MEANING].decode()


def write_table(path: Path, schema: pa.Schema, data: pa.Table | Mapping[str, Any] | Sequence[Any]) -> None:
    """Write a table, a mapping of columns or a list of row dictionaries, atomically."""
    # Or a reworded meaning would change the file's hash, and rerun every stage after it.
    schema = pa.schema([field.remove_metadata() for field in schema], schema.metadata)
    if isinstance(data, pa.Table):
        table = data.select(schema.names).cast(schema)
    elif isinstance(data, Mapping):
        table = pa.Table.from_pydict(dict(data), schema)
    else:
        table = pa.Table.from_pylist(list(data), schema)
    with atomic(path) as draft, draft.open("wb") as file:
        pq.write_table(table, file, compression="zstd")


def read_table(path: Path, schema: pa.Schema) -> pa.Table:
    # Into Arrow's own memory. Given a Python file or bytes, its threads need the GIL to let go of them after
    # the read has returned, and one that asks while Python exits aborts the process (apache/arrow#34314).
    with path.open("rb") as file:
        content = pa.allocate_buffer(os.fstat(file.fileno()).st_size)
        size = file.readinto(content)
    try:
        table = pq.ParquetFile(pa.BufferReader(content[:size])).read()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:  # no disk is read here
        raise RestyleError(f"{path} is damaged: {' '.join(str(error).split())}") from error
    for field in schema:
        if _ADDED in (field.metadata or {}) and field.name not in table.schema.names:
            table = table.append_column(field.name, pa.nulls(len(table), field.type))
    if missing := [name for name in schema.names if name not in table.schema.names]:
        raise RestyleError(f"{path} lacks the columns {', '.join(missing)}")
    return table.select(schema.names).cast(schema)
