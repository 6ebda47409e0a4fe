"""A workbook's archive, in which each part is measured before openpyxl may read it.

openpyxl streams only rows and shared texts. It holds all else in memory, and counts up to any row's number.
"""

from contextlib import suppress
from pathlib import Path
from typing import IO, Any, BinaryIO
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from restyle.errors import RestyleError
from restyle.files.packing import MEGABYTE, check_growth

LAST_ROW = 1_048_576  # of a sheet, in Excel

_MOST_UNPACKED = 1024 * MEGABYTE
_MOST_OF_TEXTS = 128 * MEGABYTE
_MOST_RECORDS = 4_000_000  # rows and shared texts
_MOST_BYTES_AT_ONCE = 32 * MEGABYTE
_MOST_ELEMENTS_AT_ONCE = 500_000
_DEEPEST = 100
_RECORDS = {("worksheet", 3, "row"), ("sst", 2, "si")}  # a part's root, and the depth and name within it


class MeasuredArchive(ZipFile):
    """Pictures and pivot tables are never opened, and so may be of any size."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        super().__init__(file)
        self.path = path
        self.sizes: dict[str, int] = {}
        self.records = self.held = 0

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        part = name if isinstance(name, ZipInfo) else self.getinfo(name)
        if part.filename not in self.sizes:
            self.sizes[part.filename] = part.file_size
            check_growth(self.path, sum(self.sizes.values()))
            if sum(self.sizes.values()) > _MOST_UNPACKED:
                raise self.refusal(f"unpacks to over {_MOST_UNPACKED // MEGABYTE:,} MB")
            # A picture in a chart is no XML, and openpyxl tells which damage matters.
            with super().open(part) as xml, suppress(expat.ExpatError):
                _Measure(self, part).read(xml)
        return super().open(part, *args, **options)

    def refusal(self, fault: str) -> RestyleError:
        return RestyleError(f"{self.path} {fault}, which is past the limit for a workbook: save it as CSV")


class _Measure:
    def __init__(self, archive: MeasuredArchive, part: ZipInfo) -> None:
        self.archive, self.part = archive, part
        self.root, self.depth, self.row = "", 0, 0
        self.record_depth: int | None = None  # while within one
        self.record_start = self.record_elements = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = self._entity

    def read(self, xml: IO[bytes]) -> None:
        while block := xml.read(MEGABYTE):
            self.parser.Parse(block)
            if self.root == "sst" and self.part.file_size > _MOST_OF_TEXTS:
                raise self.archive.refusal(f"has over {_MOST_OF_TEXTS // MEGABYTE} MB of text")
            if xml.tell() - self.record_start > _MOST_BYTES_AT_ONCE:
                raise self._refusal(f"over {_MOST_BYTES_AT_ONCE // MEGABYTE} MB in one piece")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.record_depth is not None:
            self.record_elements += 1
        else:
            name = tag.rpartition(":")[2]
            self.root = self.root or name
            if (self.root, self.depth, name) in _RECORDS:
                self._start_record(attributes.get("r", "") if name == "row" else "")
            else:
                self.archive.held += 1
        if self.depth > _DEEPEST:
            raise self._refusal(f"XML nested over {_DEEPEST} deep")
        if self.archive.held + self.record_elements > _MOST_ELEMENTS_AT_ONCE:
            raise self._refusal(f"over {_MOST_ELEMENTS_AT_ONCE:,} styles, links or parts of one row")

    def _start_record(self, stated: str) -> None:
        self.record_depth, self.record_start = self.depth, self.parser.CurrentByteIndex
        number = float(stated) if stated else self.row + 1  # as openpyxl reads it
        if self.root == "worksheet" and number > LAST_ROW:
            raise RestyleError(
                f"{self.archive.path} has a row numbered {number:,.0f}, but a sheet ends at row {LAST_ROW:,}"
            )
        if not number > self.row:  # openpyxl would skip it without a word
            raise RestyleError(
                f"{self.archive.path} is damaged: row {number:,.0f} comes after row {self.row:,}"
            )
        self.archive.records += int(number) - self.row
        self.row = int(number)
        if self.archive.records > _MOST_RECORDS:
            raise self.archive.refusal(f"has over {_MOST_RECORDS:,} rows and texts")

    def _end(self, tag: str) -> None:
        if self.depth == self.record_depth:
            self.record_depth, self.record_elements = None, 0
        self.depth -= 1

    def _entity(self, *declaration: object) -> None:
        raise self._refusal("an XML entity that may unpack to any size")

    def _refusal(self, excess: str) -> RestyleError:
        return self.archive.refusal(f"has {excess} in {self.part.filename}")
