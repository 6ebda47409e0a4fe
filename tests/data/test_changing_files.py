import os
import random

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from restyle.errors import RestyleError
from restyle.files.columns import TEXT
from restyle.files.rows import open_table

# Random, so that even the packed formats are too long to be read in one go.
TEXTS = [random.Random(seed).randbytes(40).hex() for seed in range(1500)]


def save(path):
    if path.suffix == ".csv":
        path.write_text("\n".join(["text", *TEXTS]))
    elif path.suffix == ".jsonl":
        path.write_text("".join(f'{{"text": "{text}"}}\n' for text in TEXTS))
    elif path.suffix == ".parquet":
        pq.write_table(pa.table({"text": TEXTS * 4}), path, row_group_size=500)
    else:
        book = openpyxl.Workbook()
        for text in ["text", *TEXTS]:
            book.active.append([text])
        book.save(path)


def empty(path):
    path.write_bytes(b"")


def append(path):
    with path.open("ab") as file:
        file.write(b"\n")


def overwrite_keeping_size_and_time(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # the file system's clock is coarse
        path.write_bytes(path.read_bytes().swapcase())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *((f"a.{suffix}", empty) for suffix in ("csv", "jsonl", "parquet", "xlsx")),
        ("a.csv", append),
        ("a.csv", overwrite_keeping_size_and_time),
    ],
)
def test_a_table_that_changes_while_it_is_read_is_an_error(tmp_path, name, change):
    path = tmp_path / name
    save(path)
    with (
        pytest.raises(RestyleError, match=f"{name} changed while it was being read"),
        open_table(path, [TEXT]) as table,
    ):
        assert next(table.rows).number <= 2
        change(path)
        list(table.rows)
