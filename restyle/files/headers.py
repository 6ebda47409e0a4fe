"""Which row of a table is its header.

A title may be `Reviews`, and a cell of data `review`, so to have a wanted name is not enough.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from restyle.files.columns import Column, plain

HEADER_WITHIN = 20  # rows
ROWS_LOOKED_AT = 2 * HEADER_WITHIN

Cells = Sequence[str]

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/T-]*")


class Header(NamedTuple):
    row: int
    matches: int  # how many of the wanted columns it has
    names: int


def find_header(rows: Sequence[Cells], wanted: Sequence[Column]) -> Header:
    """The first row with the most wanted columns that is neither data nor a title, or else the fullest."""
    grid = _Grid(rows, wanted)
    tops = range(min(len(rows), HEADER_WITHIN))
    named = [top for top in tops if grid.places[top]]
    possible = [top for top in named if not grid.is_data(top)]
    if any(column.names for column in wanted):  # the user has settled the doubt
        possible = possible or named
    for top in sorted(possible, key=lambda top: -grid.matches[top]):
        if not grid.is_title(top, possible):
            return Header(top, grid.matches[top], grid.filled[top])
    others = [top for top in tops if top not in named] or list(tops)
    top = max(others, key=lambda top: (grid.filled[top] > 1 and not grid.has_values(top), grid.width[top]))
    return Header(top, 0, grid.filled[top])


def is_prose(cell: str) -> bool:
    return len(cell.split(maxsplit=2)) > 2 or (len(cell) > 7 and not cell.isascii())


def is_number(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))


class _Grid:
    def __init__(self, rows: Sequence[Cells], wanted: Sequence[Column]) -> None:
        self.rows, self.wanted = [[cell.strip() for cell in row] for row in rows], wanted
        found = [[column.positions(row) for column in wanted] for row in rows]
        self.matches = [sum(map(bool, by_column)) for by_column in found]
        self.places = [[place for places in by_column for place in places] for by_column in found]
        self.filled = [sum(map(bool, row)) for row in self.rows]
        # pandas leaves its index unnamed, so an empty cell counts unless it is at the end.
        self.width = [max((n for n, cell in enumerate(row, 1) if cell), default=0) for row in self.rows]

    def is_data(self, top: int) -> bool:
        above = [row for row in range(top) if self.filled[row] > 1]
        headers = [row for row in above if self.width[row] >= self.width[top]]
        has_values, recurs = self.has_values(top), self._recurs(top)
        if self._heads_prose(top, self.places[top]):
            return self.matches[top] == 1 and has_values and not all(map(self.has_values, headers))
        if self.matches[top] > 1:
            return bool(headers) and has_values and recurs
        if has_values:
            return bool(above) or recurs
        if top - 1 in headers and self._rank(top):
            return True
        return bool(headers) and (recurs or self._heads_prose(top, range(self.width[top])))

    def is_title(self, top: int, possible: Sequence[int]) -> bool:
        rivals = [row for row in possible if row > top and self.matches[row] >= self.matches[top]]
        if any(self._displaces(row, top) for row in rivals):
            return True
        if self.matches[top] > 1 or self.filled[top] > 1 or any(column.names for column in self.wanted):
            return False
        return any(  # over a header that has no wanted name
            self.filled[row] > 1 and self._below(row) and self._widens(row, top) and not self.has_values(row)
            for row in range(top + 1, min(len(self.rows), HEADER_WITHIN))
        )

    def has_values(self, top: int) -> bool:
        """Beside the wanted names. A header may have a year or a question, so this alone settles nothing."""
        others = (cell for place, cell in enumerate(self.rows[top]) if place not in self.places[top])
        return any(is_number(cell) or (is_prose(cell) and cell[-1] in ".!?。") for cell in others)

    def _displaces(self, row: int, top: int) -> bool:
        if self.width[row] > self.width[top]:
            return self._widens(row, top) or self._rank(row) < self._rank(top)
        if self.width[row] < self.width[top] and self.filled[row] == 1:
            return False
        if self.places[row] != self.places[top]:
            return self._heads_prose(row, self.places[row]) and not self._heads_prose(top, self.places[top])
        return self._rank(row) < self._rank(top) and not any(self.filled[top + 1 : row]) and row > top + 1

    def _widens(self, row: int, top: int) -> bool:
        """Whether the table is wider than `top` from `row` on."""
        wider = [len(self.rows[below]) > self.width[top] for below in self._below(row)]
        return self.width[row] > self.width[top] and 2 * sum(wider) >= len(wider)

    def _rank(self, top: int) -> int:
        """0 for the most usual names."""
        names = set(map(plain, self.rows[top]))
        return sum(
            next((rank for rank, group in enumerate(column.usual) if names & set(group.split())), 0)
            for column in self.wanted
        )

    def _recurs(self, top: int) -> bool:
        """As a category does. Files that were joined end to end repeat the whole header."""
        header = self.rows[top]
        return any(
            row != header and row[place : place + 1] == [header[place]]
            for row, width in zip(self.rows, self.width, strict=True)
            if width >= self.width[top]
            for place in self.places[top]
        )

    def _heads_prose(self, top: int, places: Sequence[int]) -> bool:
        rows = self.rows[top + 1 :]
        columns = ([row[place] for row in rows if place < len(row) and row[place]] for place in places)
        return any(cells and 2 * sum(map(is_prose, cells)) >= len(cells) for cells in columns)

    def _below(self, top: int) -> list[int]:
        return [row for row in range(top + 1, len(self.rows)) if self.filled[row]]
