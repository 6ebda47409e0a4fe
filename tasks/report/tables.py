"""A table of results, and the text of its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

Row = Mapping[str, Any]
Rows = Sequence[Row]

SIGNIFICANCE = 0.05
_ENDS = ("low", "high")
_SPREAD = "spread"


class Column(NamedTuple):
    key: str
    title: str
    digits: int | None = None  # None for text
    meaning: str = ""
    with_interval: bool = False  # on paper too, where there is no room for every column's


class Cell(NamedTuple):
    text: str
    mark: str = ""  # "best", or "tied" when a paired test or the spread cannot tell it from the best


class Field(NamedTuple):
    """A column as it is laid out: a spread or an interval's end has its own, so that a cell is one figure."""

    column: Column
    end: str = ""

    @property
    def key(self) -> str:
        return f"{self.column.key}_{self.end}" if self.end else self.column.key

    @property
    def title(self) -> str:
        return f"{self.column.title} {'±' if self.end == _SPREAD else self.end}".strip()

    @property
    def is_text(self) -> bool:
        return self.column.digits is None

    @property
    def is_optional(self) -> bool:
        return self.end in _ENDS and not self.column.with_interval

    def value(self, row: Row) -> Any:
        value = row.get(self.column.key)
        if isinstance(value, Mapping):
            return value.get(self.end or "value")
        return None if self.end else value

    def cell(self, row: Row) -> Cell:
        value = self.value(row)
        if value is None:
            return Cell("" if self.is_text else "–")
        if self.is_text or isinstance(value, str):
            return Cell(" ".join(str(value).split()))
        return Cell(f"{value:z.{self.column.digits}f}", "" if self.end else _mark(row[self.column.key]))


@dataclass(frozen=True)
class Table:
    """A value is text, a number, None, or an estimate: a mapping with `value`, `low`, `high` and `spread`."""

    name: str
    title: str
    offered: Sequence[Column]
    rows: Rows
    notes: Sequence[str] = ()
    origin: str = ""  # what must stay with it when it is pasted elsewhere

    @cached_property
    def columns(self) -> list[Column]:
        """Those that have anything to show."""
        return [c for c in self.offered if any(row.get(c.key) not in (None, "") for row in self.rows)]

    @cached_property
    def fields(self) -> list[Field]:
        estimates = [
            (key, value) for row in self.rows for key, value in row.items() if isinstance(value, Mapping)
        ]
        estimated = {key for key, _ in estimates}
        spread = {key for key, value in estimates if value.get(_SPREAD) is not None}
        return [
            Field(column, end)
            for column in self.columns
            for end in ("", *[_SPREAD] * (column.key in spread), *_ENDS * (column.key in estimated))
        ]

    @property
    def fields_on_paper(self) -> list[Field]:
        return [field for field in self.fields if not field.is_optional]

    @property
    def caption(self) -> str:
        return " ".join(" ".join([f"{self.title}.", *self.notes, self.origin]).split())


class Listing(NamedTuple):
    """A table's file, with its rows apart so that the page can put them in the reader's order."""

    frame: list[str | None]  # the lines, with None for each row
    rows: list[str]

    def text(self) -> str:
        rows = iter(self.rows)
        return "".join(f"{next(rows) if line is None else line}\n" for line in self.frame)


def _mark(value: Any) -> str:
    if not isinstance(value, Mapping) or "is_best" not in value:
        return ""
    is_tied = (value["p"] or 0) >= SIGNIFICANCE or value["is_within_spread"]
    return "best" if value["is_best"] else "tied" if is_tied else ""
