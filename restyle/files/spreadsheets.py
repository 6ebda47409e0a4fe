"""Keeping text from becoming a formula when a spreadsheet opens the file."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import count
from typing import Any, BinaryIO

from restyle.errors import RestyleError
from restyle.files.rows import as_text
from restyle.files.workbook_limits import LAST_ROW

_XLSX_CHARACTERS = 32_767

_READ_AS_FORMULA = re.compile(r"\s*+[=+@-]|[\t\r]")
# In other columns `-5`, `+44 20` and `@maria` must come through intact; only what could run is disarmed.
_RUNS_AS_FORMULA = re.compile(r"\s*+(?:=|[+@-].*?(?:[a-z]\s?\(|[|!]))", re.IGNORECASE | re.DOTALL)
# What XML cannot hold, and text that only looks like xlsx's escape for it.
_ESCAPED_IN_XLSX = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def csv_cell(value: Any, *, prose: bool) -> str:
    """CSV has no types. A leading apostrophe is the spreadsheets' own sign for text."""
    text = as_text(value)
    risky = isinstance(value, str | bytes) and (_READ_AS_FORMULA if prose else _RUNS_AS_FORMULA).match(text)
    return "'" + text if risky else text


@contextmanager
def open_sheet(file: BinaryIO, title: str | None) -> Iterator[Callable[[Iterable[Any]], None]]:
    """Yield a function that appends a row to a workbook of one sheet. The rows wait on disk."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet, numbers = book.create_sheet(title), count(1)

    def cell(value: Any, number: int) -> Any:
        if _is_native(value):
            return value
        text = _ESCAPED_IN_XLSX.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))
        if len(text) > _XLSX_CHARACTERS:
            raise RestyleError(f"row {number} has a text too long for a cell of xlsx: write CSV instead")
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"  # or openpyxl would make `=1+1` a formula and `#N/A` an error
        return written

    def append(values: Iterable[Any]) -> None:
        if (number := next(numbers)) > LAST_ROW:
            raise RestyleError(f"xlsx holds at most {LAST_ROW:,} rows: write CSV or Parquet instead")
        sheet.append([cell(value, number) for value in values])

    try:
        yield append
    except BaseException:
        sheet.close()  # left open, it complains when it is collected
        raise
    book.save(file)


def _is_native(value: Any) -> bool:
    """Whether a spreadsheet holds the value exactly: its numbers have 15 digits, and its times no zone."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, float | Decimal):
        return math.isfinite(value)
    return value is None or (
        isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None)
    )
