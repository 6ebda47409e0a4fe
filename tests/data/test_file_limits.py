import gzip
import io
import zipfile

import openpyxl
import pytest

from restyle.errors import RestyleError
from restyle.files import packing, workbook_limits
from restyle.files.columns import TEXT
from restyle.files.rows import open_table

SHEET = "xl/worksheets/sheet1.xml"


def read(path):
    with open_table(path, [TEXT]) as table:
        return [table.text(row, table.found[0]) for row in table.rows]


@pytest.fixture
def workbook(tmp_path):
    """A workbook of one row, with `old` replaced in a part."""
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["n", "text"])
    book.active.append([17, "Cold tea."])
    book.save(saved)

    def edited(old, new, part=SHEET):
        path = tmp_path / "a.xlsx"
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
            assert old in source.read(part).decode()
            for name in source.namelist():
                copy.writestr(name, source.read(name).decode().replace(old, new if name == part else old))
        return path

    return edited


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<v>17</v>", "<v>1,7</v>", "sheet 'Sheet' is damaged from row 2 on .*'1,7'"),
        ('t="n"', 't="s"', "damaged from row 2"),
        (
            '<row r="2"',
            '<row r="2000000000"',
            "row numbered 2,000,000,000, but a sheet ends at row 1,048,576",
        ),
        ('<row r="2"', '<row r="1"', "row 1 comes after row 1"),
        ("<v>17</v>", "<v>" * 200 + "</v>" * 200, "nested over 100 deep"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet', "XML entity"),
        ("</sheetData>", "", "damaged"),
    ],
)
def test_a_faulty_workbook_is_named(workbook, old, new, message):
    with pytest.raises(RestyleError, match=message):
        read(workbook(old, new))


@pytest.mark.parametrize(
    ("module", "limit", "value", "edit", "message"),
    [
        (packing, "_ALWAYS_UNPACKED", 10**5, ("<v>", " " * 10**6 + "<v>"), "100 times its size"),
        (workbook_limits, "_MOST_UNPACKED", 10**5, ("<v>", " " * 10**5 + "<v>"), "unpacks to over"),
        (workbook_limits, "_MOST_BYTES_AT_ONCE", 10**5, ("<v>", " " * 10**5 + "<v>"), "in one piece"),
        (workbook_limits, "_MOST_ELEMENTS_AT_ONCE", 900, ("<v>", "<x/>" * 900 + "<v>"), "parts of one row"),
        (workbook_limits, "_MOST_RECORDS", 50, ('<row r="2"', '<row r="60"'), "rows and texts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_past_a_limit_is_refused(workbook, monkeypatch, module, limit, value, edit, message):
    path = workbook(*edit)
    assert read(path)[-1] == "Cold tea."
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(RestyleError, match=message):
        read(path)


def test_rows_are_streamed_and_so_count_one_at_a_time(workbook, monkeypatch):
    monkeypatch.setattr(workbook_limits, "_MOST_ELEMENTS_AT_ONCE", 900)
    assert len(read(workbook("</sheetData>", "<row><c/></row>" * 1000 + "</sheetData>"))) == 1001


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"b": ' + b"[" * 3000, "line 2 is nested deeper than the limit of 100"),
        ("a.json", b'[\n{"text": "a"},\n' + b'{"a":' * 200, "line 3 is nested deeper"),
        ("a.csv.gz", gzip.compress(b"text\nCold tea.\n")[:-9], "damaged or cut short"),
        ("a.csv.gz", gzip.compress(b"a" * 2**20) * 40, "100 times its size"),
        ("a.tar.gz", gzip.compress(b"text\n"), "save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RestyleError, match=message):
        read(tmp_path / name)


def test_brackets_in_a_text_are_no_nesting(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "\\"' + "[" * 200 + '"}')
    assert read(tmp_path / "a.jsonl") == ['"' + "[" * 200]
