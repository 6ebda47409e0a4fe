"""Where results go: standard output or a file, as lines, JSON objects or a table."""

import codecs
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import BinaryIO, TextIO

from restyle.artifacts.disk import overwritten
from restyle.errors import RestyleError
from restyle.files import cells, writers
from restyle.files.delimited import TABBED
from restyle.files.packing import MEGABYTE
from restyle.files.records import Record, Write
from restyle.files.rows import Table
from restyle.files.watching import file_behind
from restyle.results import Rewrite

_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    ".json": "json",
    ".xlsx": "xlsx",
}
_ADDED = {"output": str, "status": str, "confidence": float}
_ADDED_BY_CHECKER = {"quality": float, "problems": str}  # only from a model that has a checker
_ADDED_BY_CASCADE = {"system": str}


def check_output(output: Path | None, source: Path | int | None) -> None:
    """`source` is the input's path or file descriptor. Without `output`, results go to standard output."""
    if output is None:
        if _is_same_file(file_behind(sys.stdout), source):
            raise RestyleError("standard output goes to the input: choose another file")
        return
    if output.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods", ".gz", ".zip"):
        raise RestyleError(f"cannot write {output}: choose .txt, .csv, .tsv, .jsonl, .parquet or .xlsx")
    try:
        mode = output.stat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise RestyleError(f"cannot write {output}: {error.strerror}") from error
    if not stat.S_ISREG(mode):
        raise RestyleError(f"--output must be an ordinary file, which {output} is not")
    if _is_same_file(output, source):
        raise RestyleError(f"--output {output} is the input: choose another file")


def _is_same_file(first: Path | int | None, second: Path | int | None) -> bool:
    return first is not None and second is not None and os.path.samefile(first, second)  # noqa: PTH121


def holds_status(table: Table, output: Path | None, *, as_json: bool) -> bool:
    return as_json or _kind(table, output) != "text"


@contextmanager
def open_sink(
    table: Table, output: Path | None, *, as_json: bool, attempts: bool, checked: bool, cascade: bool
) -> Iterator[Write]:
    """The format goes by the output's suffix, or else is the input's. A file appears whole or not at all.

    Plain text cannot mark a failed attempt, so it gets the source instead, unless `attempts` are wanted.
    """
    if as_json and _suffix(output) in _FORMATS and _kind(table, output) not in ("jsonl", "json"):
        raise RestyleError(f"--json writes JSON Lines, which {output} would not be: leave one of them out")

    def line(record: Record, rewrite: Rewrite) -> str:
        if as_json:
            return cells.as_json(rewrite.to_dict()) + "\n"
        text = rewrite.text if attempts or rewrite.status != "failed" else record.text
        return text + (record.ending or ("" if output else "\n"))

    if as_json or _kind(table, output) == "text":
        with _open_bytes(output) as file, _as_text(file) as stream:
            yield lambda pairs: stream.writelines(starmap(line, pairs))
    else:
        added = _ADDED | (_ADDED_BY_CHECKER if checked else {}) | (_ADDED_BY_CASCADE if cascade else {})
        with open_table_sink(table, output, added) as write:
            yield lambda pairs: write(
                [(record.row, _cells(rewrite)[: len(added)]) for record, rewrite in pairs]
            )


@contextmanager
def open_table_sink(table: Table, output: Path | None, added: writers.Added) -> Iterator[writers.Write]:
    kind = _kind(table, output)
    with _open_bytes(output) as file, ExitStack() as stack:
        if kind in ("parquet", "xlsx"):
            writer = writers.parquet if kind == "parquet" else writers.xlsx
            yield stack.enter_context(writer(file, table, added))
            return
        target = stack.enter_context(_with_bom(file, table, output)) if output and kind == "csv" else file
        stream = stack.enter_context(_as_text(target))
        if kind == "csv":
            yield writers.delimited(stream, table, added, _suffix(output))
        else:
            yield stack.enter_context(writers.json_records(stream, table, added, array=kind == "json"))


@contextmanager
def _with_bom(file: BinaryIO, table: Table, output: Path) -> Iterator[BinaryIO]:
    """Excel takes a CSV for UTF-8 only by its byte-order mark. Scripts trip on one, so ASCII goes without."""
    with tempfile.TemporaryFile(dir=output.resolve().parent) as body:
        yield body
        body.seek(0)
        had_bom = table.dialect is not None and table.dialect.encoding != "utf-8"
        is_for_scripts = _suffix(output) in TABBED
        blocks = iter(partial(body.read, MEGABYTE), b"")
        if had_bom or not (is_for_scripts or all(map(bytes.isascii, blocks))):
            file.write(codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, file)


def _suffix(output: Path | None) -> str:
    return output.suffix.lower() if output else ""


def _kind(table: Table, output: Path | None) -> str:
    return _FORMATS.get(_suffix(output), "csv" if table.format in ("parquet", "xlsx") else table.format)


def _cells(rewrite: Rewrite) -> list[object]:
    return [
        rewrite.text,
        rewrite.status,
        rewrite.confidence,
        rewrite.quality,
        " ".join(rewrite.problems),
        rewrite.system,
    ]


@contextmanager
def _open_bytes(output: Path | None) -> Iterator[BinaryIO]:
    if output is None:
        yield sys.stdout.buffer
    else:
        with overwritten(output) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def _as_text(file: BinaryIO) -> Iterator[TextIO]:
    # Half an emoji, which JSON can hold and UTF-8 cannot, is written as JSON's escape for it.
    stream = io.TextIOWrapper(file, "utf-8", errors="backslashreplace", newline="", write_through=True)
    try:
        yield stream
    finally:
        stream.detach()
