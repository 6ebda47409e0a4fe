"""Rewriting lines and tables of any length: N in, N out, in order, and only a few in memory at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from restyle.files.rows import Row, Table
from restyle.results import Rewrite


class Record(NamedTuple):
    text: str
    row: Row
    ending: str = "\n"  # of a line of plain text


class Source(NamedTuple):
    """Plain text is a table too, of the format `text` and with one column."""

    table: Table
    records: Iterator[Record]


Write = Callable[[list[tuple[Record, Rewrite]]], None]

# Reads the texts, and hands their rewrites to the callback in order, some at a time.
Engine = Callable[[Iterable[str], Callable[[list[Rewrite]], None]], None]


def rewrite_records(records: Iterable[Record], engine: Engine, write: Write) -> None:
    waiting: deque[Record] = deque()

    def texts() -> Iterator[str]:
        for record in records:
            waiting.append(record)
            yield record.text

    engine(texts(), lambda rewrites: write([(waiting.popleft(), rewrite) for rewrite in rewrites]))
