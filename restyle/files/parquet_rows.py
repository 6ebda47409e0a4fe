"""The rows of a Parquet file as Python values, with nothing rounded away."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

_BATCH = 4096
_CLOCK = re.compile(r"(\d:\d\d:\d\d)(\.\d{6})?")


class ParquetCells(list[Any]):
    """A row that knows where it came from, so that a Parquet output can copy it without conversion."""

    __slots__ = ("batch", "offset")
    batch: pa.RecordBatch
    offset: int


def open_parquet(file: BinaryIO) -> pq.ParquetFile:
    parquet = pq.ParquetFile(file, pre_buffer=False)  # which would hold the whole file in memory
    if any(column.physical_type == "INT96" for column in parquet.schema):
        # Spark's and Hive's times are read as nanoseconds, which wrap around outside the years 1677 to 2262.
        coarse = pq.ParquetFile(file, pre_buffer=False, coerce_int96_timestamp_unit="us")
        try:
            for batch in _batches(coarse):
                batch.cast(parquet.schema_arrow)
        except pa.ArrowInvalid:
            return coarse
    return parquet


def rows_of(parquet: pq.ParquetFile) -> Iterator[ParquetCells]:
    for batch in _batches(parquet):
        for offset, cells in enumerate(map(ParquetCells, zip(*map(_values, batch.columns), strict=True))):
            cells.batch, cells.offset = batch, offset
            yield cells


def slices_of(rows: Sequence[ParquetCells]) -> Iterator[pa.RecordBatch]:
    """The Arrow data of consecutive rows."""
    for _, group in groupby(rows, lambda cells: id(cells.batch)):
        first, *others = group
        yield first.batch.slice(first.offset, 1 + len(others))


def _batches(parquet: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Without threads: one that still holds a Python file as Python exits aborts the process."""
    return parquet.iter_batches(_BATCH, use_threads=False)


def _values(array: pa.Array) -> list[Any]:
    """As `to_pylist`, which rounds or refuses a time that Python's types cannot hold."""
    kind = array.type
    if not _has_times(kind):
        return array.to_pylist()
    if isinstance(kind, pa.BaseExtensionType):
        return _values(array.storage)
    if pa.types.is_temporal(kind):
        return _times(array)
    if pa.types.is_struct(kind):
        names, rows = [field.name for field in kind], zip(*map(_values, array.flatten()), strict=True)
        return [
            dict(zip(names, row, strict=True)) if is_valid else None
            for row, is_valid in zip(rows, array.is_valid().to_pylist(), strict=True)
        ]
    lists = [_values(scalar.values) if scalar.is_valid else None for scalar in array]
    if pa.types.is_map(kind):
        return [entries and [tuple(entry.values()) for entry in entries] for entries in lists]
    return lists


def _has_times(kind: pa.DataType) -> bool:
    if isinstance(kind, pa.BaseExtensionType):
        return _has_times(kind.storage_type)
    return pa.types.is_temporal(kind) or any(_has_times(kind.field(n).type) for n in range(kind.num_fields))


def _times(array: pa.Array) -> list[Any]:
    """Text, for a time that has nanoseconds or is out of Python's range."""
    kind = array.type
    if getattr(kind, "unit", None) == "ns":
        parts = [
            (None, 0) if count is None else divmod(count, 1000) for count in array.view("int64").to_pylist()
        ]
        times = _times(pa.array([microseconds for microseconds, _ in parts], _in_microseconds(kind)))
        return [
            _with_nanoseconds(time, nanoseconds) if nanoseconds else time
            for time, (_, nanoseconds) in zip(times, parts, strict=True)
        ]
    with suppress(OverflowError, ValueError, KeyError):
        return array.to_pylist()
    return [_time(scalar) for scalar in array]


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")


def _with_nanoseconds(time: object, nanoseconds: int) -> str:
    return _CLOCK.sub(lambda clock: f"{clock[1]}{clock[2] or '.000000'}{nanoseconds:03}", str(time), count=1)


def _time(scalar: pa.Scalar) -> Any:
    with suppress(OverflowError, ValueError, KeyError):  # out of range, or in a zone that this machine lacks
        return scalar.as_py()
    if getattr(scalar.type, "tz", None):
        return f"{scalar.cast(pa.timestamp(scalar.type.unit)).cast(pa.string())}+00:00"
    return str(scalar.cast(pa.string()))
