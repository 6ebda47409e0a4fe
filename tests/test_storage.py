import io
import threading
from pathlib import Path

import pyarrow as pa
import pytest

from restyle.artifacts.parquet import read_table, write_table
from restyle.errors import RestyleError

SCHEMA = pa.schema([("number", pa.int64()), ("text", pa.string())])


def test_arrows_threads_are_given_nothing_that_needs_python(tmp_path, monkeypatch):
    """One that asks for the GIL while Python exits aborts the process."""
    threads = set()

    class Watched(bytes):
        def __del__(self):
            threads.add(threading.get_ident())

    class File(io.FileIO):
        def read(self, *size):
            threads.add(threading.get_ident())
            return Watched(super().read(*size))

        def readinto(self, buffer):
            threads.add(threading.get_ident())
            return super().readinto(buffer)

    columns = {"number": [1, 2], "text": ["a", "b"]}
    write_table(tmp_path / "table", SCHEMA, columns)
    monkeypatch.setattr(Path, "open", lambda path, *_: File(path))
    for _ in range(20):
        assert read_table(tmp_path / "table", SCHEMA).to_pydict() == columns
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("content", [b"", b"PAR1"])
def test_a_truncated_table_is_named(tmp_path, content):
    (tmp_path / "table").write_bytes(content)
    with pytest.raises(RestyleError, match="table is damaged"):
        read_table(tmp_path / "table", SCHEMA)
