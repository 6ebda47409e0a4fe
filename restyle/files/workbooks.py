"""The values on the sheets of an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from restyle.errors import RestyleError
from restyle.files.cells import UncomputedFormula
from restyle.files.packing import open_bytes
from restyle.files.workbook_limits import MeasuredArchive

_ASKS_TO_BE_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


class Sheet(NamedTuple):
    title: str
    size: int | None
    rows: Iterator[list[Any]]


@contextmanager
def open_sheets(path: Path) -> Iterator[list[Sheet]]:
    """The visible ones, if there are any."""
    from openpyxl.reader.excel import ExcelReader

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
    with open_bytes(path) as file:
        try:
            # What `load_workbook` does, but from our archive.
            reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
            reader.archive = MeasuredArchive(file, path)
            reader.read()
            # openpyxl's own attribute for this is true even where the file is silent.
            uncalculated = bool(
                _ASKS_TO_BE_CALCULATED.search(reader.archive.read(reader.parser.workbook_part_name))
            )
        except RestyleError:
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part causes
            raise RestyleError(f"{path} is not an xlsx workbook, or is damaged or has a password") from error
        with closing(reader.wb) as book:
            if not book.worksheets:
                raise RestyleError(f"{path} has no sheet of cells")
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield [
                Sheet(sheet.title, sheet.max_row, _values(sheet, path, uncalculated))
                for sheet in visible or book.worksheets
            ]


def _values(sheet: Any, path: Path, uncalculated: bool) -> Iterator[list[Any]]:
    number = 1
    try:
        for row_number, cells in _parsed_rows(sheet, f"{path}, sheet {sheet.title!r}", uncalculated):
            while number < row_number:  # blank rows are not stored
                yield []
                number += 1
            values = {cell["column"]: cell["value"] for cell in cells}
            yield [values.get(column) for column in range(1, max(values, default=0) + 1)]
            number += 1
    except Exception as error:
        cause = " ".join(str(error).split())[:100]
        raise RestyleError(
            f"{path}, sheet {sheet.title!r} is damaged from row {number} on ({cause}). "
            "Open it in a spreadsheet and save it again."
        ) from error


def _parsed_rows(sheet: Any, name: str, uncalculated: bool) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """By the parser behind `iter_rows`, which gives a formula or its value but never both."""
    from openpyxl.utils import get_column_letter
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell = super().parse_cell(element)
            formula, kind = element.find(FORMULA_TAG), element.get("t", "n")
            if formula is not None and _lacks_value(kind, element.findtext(VALUE_TAG), uncalculated):
                place = f"{name}, cell {get_column_letter(cell['column'])}{cell['row']}"
                cell["value"] = UncomputedFormula(place, f"={formula.text or ''}")
            elif kind == "n" and cell["data_type"] == "e":  # too large for the date that it is formatted as
                cell["value"] = float(element.findtext(VALUE_TAG))
            elif isinstance(cell["value"], str):
                cell["value"] = unescape(cell["value"])
            return cell

    book = sheet.parent
    with sheet._get_source() as xml:
        yield from Parser(
            xml,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        ).parse()


def _lacks_value(kind: str, stored: str | None, uncalculated: bool) -> bool:
    """A text may be empty. XlsxWriter stores a 0, and asks the spreadsheet to calculate the workbook."""
    if kind in ("str", "inlineStr"):
        return kind == "str" and stored is None
    return not stored or (uncalculated and kind == "n" and stored == "0")
