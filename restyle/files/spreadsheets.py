"""Keeping text from becoming a formula when a spreadsheet opens the file."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from decimal import Decimal, InvalidOperation
from itertools import count
from typing import Any, BinaryIO

from restyle.errors import RestyleError
from restyle.files.cells import JsonNumber, as_exact_text
from restyle.files.workbook_limits import LAST_ROW

_XLSX_CHARACTERS = 32_767
_XLSX_INTEGERS = 10**15  # a spreadsheet shows 15 digits, so a longer id would look like another
_XLSX_DAYS = 2_958_465  # to the end of the year 9999

_READ_AS_FORMULA = re.compile(r"\s*+[=+@-]|[\t\r]")
# In other columns `-5`, `+44 20` and `@maria` must come through intact; only what could run is disarmed.
_RUNS_AS_FORMULA = re.compile(r"\s*+(?:=|[+@-].*?(?:[a-z]\s?\(|[|!]))", re.IGNORECASE | re.DOTALL)
# What XML cannot hold, and text that only looks like xlsx's escape for it.
_ESCAPED_IN_XLSX = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def csv_cell(value: Any, *, prose: bool) -> str:
    """CSV has no types. A leading apostrophe is the spreadsheets' own sign for text."""
    text = as_exact_text(value)
    risky = type(value) is str and (_READ_AS_FORMULA if prose else _RUNS_AS_FORMULA).match(text)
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
        if digits := _as_double(value):
            written = WriteOnlyCell(sheet, digits)
            written.data_type = "n"  # openpyxl would write a float with only 16 of its 17 digits
            return written
        text = _ESCAPED_IN_XLSX.sub(lambda match: f"_x{ord(match[0]):04X}_", as_exact_text(value))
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
    """Whether a spreadsheet holds the value exactly. Its times are zoneless milliseconds from 1900 on."""
    if isinstance(value, int):
        return abs(value) < _XLSX_INTEGERS
    if isinstance(value, timedelta):
        return value.microseconds % 1000 == 0 and abs(value.days) < _XLSX_DAYS
    if isinstance(value, date | time):
        is_coarse = getattr(value, "microsecond", 0) % 1000 == 0
        return is_coarse and getattr(value, "year", 1900) >= 1900 and not getattr(value, "tzinfo", None)
    return value is None


def _as_double(value: Any) -> str | None:
    """A number's digits, if a spreadsheet's floating point gives them back."""
    if isinstance(value, float):
        return as_exact_text(value) if math.isfinite(value) else None
    if isinstance(value, Decimal | JsonNumber) and abs(double := float(value)) < _XLSX_INTEGERS:
        with suppress(InvalidOperation):  # an exponent that is beyond even Decimal
            if Decimal(repr(double)) == Decimal(value):
                return as_exact_text(double)
    return None
