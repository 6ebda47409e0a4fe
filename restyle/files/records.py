"""Rewriting lines and tables of any length: N in, N out, in order, and only a few in memory at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from restyle.files.code_blocks import with_blocks
from restyle.files.rows import Row, Table
from restyle.results import Rewrite, edited
from restyle.text.wrapping import wrapped_groups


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


def rewrite_records(
    records: Iterable[Record], engine: Engine, write: Write, *, wrapped: bool = False
) -> None:
    """If they may be `wrapped`, lines that share a sentence or a block of code are read as one text."""
    groups = _grouped(records) if wrapped else ([record] for record in records)
    waiting: deque[list[Record]] = deque()

    def texts() -> Iterator[str]:
        for group in groups:
            waiting.append(group)
            yield "\n".join(record.text for record in group)

    def parted(rewrites: list[Rewrite]) -> None:
        write([pair for rewrite in rewrites for pair in _by_line(waiting.popleft(), rewrite)])

    engine(texts(), parted)


def _grouped(lines: Iterable[Record]) -> Iterator[list[Record]]:
    text_of = attrgetter("text")
    return chain.from_iterable(
        groups if is_code else wrapped_groups(chain.from_iterable(groups), text_of)
        for is_code, groups in groupby(with_blocks(lines, text_of), lambda group: len(group) > 1)
    )


def _by_line(lines: list[Record], rewrite: Rewrite) -> Iterator[tuple[Record, Rewrite]]:
    """Each has its own edits, since none holds a line break, and the status and scores of the whole."""
    if len(lines) == 1:
        yield lines[0], rewrite
        return
    start = 0
    for line in lines:
        within = (edit for edit in rewrite.edits if start <= edit.start <= start + len(line.text))
        edits = tuple(replace(edit, start=edit.start - start, end=edit.end - start) for edit in within)
        yield (
            line,
            replace(rewrite, source=line.text, text=edited(line.text, edits), edits=edits, alternatives=()),
        )
        start += len(line.text) + 1
