"""The values on the sheets of an xlsx workbook."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from restyle.errors import RestyleError
from restyle.files.packing import open_bytes
from restyle.files.workbook_limits import MeasuredArchive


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
        except RestyleError:
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part causes
            raise RestyleError(f"{path} is not an xlsx workbook, or is damaged or has a password") from error
        with closing(reader.wb) as book:
            if not book.worksheets:
                raise RestyleError(f"{path} has no sheet of cells")
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield [Sheet(own.title, own.max_row, _values(own, path)) for own in visible or book.worksheets]


def _values(sheet: Any, path: Path) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too small a size, which would hide rows
    number = 1
    try:
        for cells in sheet.iter_rows(values_only=True):
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
            number += 1
    except Exception as error:
        cause = " ".join(str(error).split())[:100]
        raise RestyleError(
            f"{path}, sheet {sheet.title!r} is damaged from row {number} on ({cause}). "
            "Open it in a spreadsheet and save it again."
        ) from error
