"""A table's other columns come back whole, from every format to every format."""

import csv
import json
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from restyle import RestyleError
from restyle.cli.transfer import transfer
from restyle.files.columns import LABEL, TEXT
from restyle.files.rows import open_table

FORMATS = ["csv", "jsonl", "json", "parquet", "xlsx"]
MOMENT = 1_577_934_245_123_456_789  # 2020-01-02 03:04:05.123456789 in UTC


@pytest.fixture
def convert(fake_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def convert(source, suffix):
        output = Path(f"out.{suffix}")
        transfer(model=fake_folder, to="positive", file=Path(source), output=output)
        return output

    return convert


def strict_json(text):
    return json.loads(text, parse_float=Decimal, parse_int=Decimal, parse_constant=pytest.fail)


def first_row(path):
    if path.suffix == ".csv":
        return next(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()[0]
    if path.suffix == ".xlsx":
        return dict(zip(*list(openpyxl.load_workbook(path).active.values)[:2], strict=True))
    text = path.read_text()
    return strict_json(text)[0] if path.suffix == ".json" else strict_json(text.splitlines()[0])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("source", ["in.jsonl", "in.json", "in.csv"])
def test_numbers_keep_every_digit(convert, source, suffix):
    numbers = [
        "1e400",
        "-1e-400",
        "0.10000000000000000001",
        "0.30000000000000004",
        "-2.5",
        "7" * 20,
        "7" * 5000,
    ]
    names = [f"n{place}" for place in range(len(numbers))]
    record = '{"text": "bad", ' + ", ".join(map('"{}": {}'.format, names, numbers)) + "}"
    table = f"text,{','.join(names)}\nbad,{','.join(numbers)}\n"
    Path(source).write_text({"in.jsonl": record, "in.json": f"[{record}]", "in.csv": table}[source])
    row = first_row(convert(source, suffix))
    assert [Decimal(str(row[name])) for name in names] == list(map(Decimal, numbers))
    if source != "in.csv" and suffix in ("json", "jsonl", "xlsx"):
        assert row["n4"] == -2.5


@pytest.mark.parametrize("suffix", FORMATS)
def test_what_python_writes_as_json_comes_back_valid(convert, suffix):
    Path("in.jsonl").write_text(
        '{"text": "bad", "a": NaN, "b": {"c": [-Infinity, 1e400, true]}, "d": "\\ud83d"}'
    )
    row = first_row(convert("in.jsonl", suffix))
    nested, half_emoji = (row["b"], "\ud83d") if "json" in suffix else (strict_json(row["b"]), r"\ud83d")
    assert (row["a"], nested, row["d"]) == ("NaN", {"c": ["-Infinity", Decimal("1e400"), True]}, half_emoji)


def times(*counts, kind):
    return pa.array(counts, pa.int64()).view(kind)


NANOSECONDS = "2020-01-02 03:04:05.123456789"
# Each column of a Parquet file, and its first value in a format that lacks the type.
COLUMNS = {
    "text": (pa.array([b"bad", None]), "bad"),
    "nan": (pa.array([float("nan"), None]), "NaN"),
    "infinity": (pa.array([float("-inf"), None], pa.float32()), "-Infinity"),
    "double": (pa.array([0.1 + 0.2, None]), "0.30000000000000004"),
    "id": (pa.array([2**64 - 1, None], pa.uint64()), "18446744073709551615"),
    "decimal": (pa.array([Decimal("0.10000000000000000001"), None]), "0.10000000000000000001"),
    "bytes": (pa.array([b"\xff\x00", None]), "/wA="),
    "nanoseconds": (times(MOMENT, None, kind=pa.timestamp("ns")), NANOSECONDS),
    "before": (times(-1, 0, kind=pa.timestamp("ns", "+01:00")), "1970-01-01 00:59:59.999999999+01:00"),
    "zone": (times(MOMENT, None, kind=pa.timestamp("ns", "Nowhere/Known")), f"{NANOSECONDS}+00:00"),
    "microseconds": (times(MOMENT // 1000, None, kind=pa.timestamp("us")), NANOSECONDS[:-3]),
    "clock": (times(1, None, kind=pa.time64("ns")), "00:00:00.000000001"),
    "duration": (times(10**9 + 1, None, kind=pa.duration("ns")), "0:00:01.000000001"),
    "early": (pa.array([date(1850, 1, 2), None]), "1850-01-02"),
    "late": (pa.array([2_932_897, None], pa.date32()), "10000-01-01"),
}
NESTED = pa.array(
    [{"list": [MOMENT, None], "map": [("k", MOMENT)], "bytes": b"\xff", "nan": float("nan")}, None],
    pa.struct(
        {
            "list": pa.list_(pa.timestamp("ns")),
            "map": pa.map_(pa.string(), pa.timestamp("ns")),
            "bytes": pa.binary(),
            "nan": pa.float64(),
        }
    ),
)


@pytest.fixture
def typed(convert):
    columns = {name: array for name, (array, _) in COLUMNS.items()}
    pq.write_table(pa.table({**columns, "nested": NESTED}), "in.parquet")
    return "in.parquet"


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json", "xlsx"])
def test_parquet_values_are_whole_in_other_formats(convert, typed, suffix):
    row = first_row(convert(typed, suffix))
    assert {name: str(row[name]) for name in COLUMNS} == {name: text for name, (_, text) in COLUMNS.items()}
    nested = row["nested"] if "json" in suffix else strict_json(row["nested"])
    assert nested == {"list": [NANOSECONDS, None], "map": [["k", NANOSECONDS]], "bytes": "/w==", "nan": "NaN"}


def test_parquet_columns_are_copied_as_they_are(convert, typed, monkeypatch):
    monkeypatch.setattr("restyle.limits.BATCH", 3)
    table = pa.concat_tables([pq.read_table(typed)] * 4).append_column("n", pa.array(range(8)))
    pq.write_table(table, "longer.parquet", row_group_size=5)
    written = pq.read_table(convert("longer.parquet", "parquet"))
    assert written["output"].to_pylist() == ["good", ""] * 4
    for name, kept in (("in", table), ("out", written)):  # by their bytes, since NaN does not equal itself
        pq.write_table(kept.select(table.column_names).combine_chunks(), f"{name}.copy")
    assert Path("in.copy").read_bytes() == Path("out.copy").read_bytes()


@pytest.mark.parametrize(
    ("moment", "text"),
    [
        (times(MOMENT, kind=pa.timestamp("ns")), NANOSECONDS),
        (pa.array([datetime(9999, 12, 31)]), "9999-12-31 00:00:00"),
    ],
)
def test_sparks_times_are_whole(convert, moment, text):
    table = pa.table({"text": ["bad"], "at": moment})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert first_row(convert("in.parquet", "jsonl"))["at"] == text
    assert pq.read_table(convert("in.parquet", "parquet"))["at"].combine_chunks() == moment


def save_workbook(*rows, replacing=("", "")):
    """openpyxl stores no value for a formula. `replacing` edits the sheet's XML."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("saved.xlsx")
    with zipfile.ZipFile("saved.xlsx") as saved, zipfile.ZipFile("in.xlsx", "w") as edited:
        for name in saved.namelist():
            xml = saved.read(name).decode().replace("<v />", "<v></v>")
            if name.endswith("sheet1.xml"):
                assert replacing[0] in xml
                xml = xml.replace(*replacing)
            edited.writestr(name, xml)
    return "in.xlsx"


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_workbooks_values_are_whole(convert, suffix):
    cells = ["bad", 0.5, datetime(2020, 1, 2, 3, 4, 5, 6000), timedelta(hours=30)]
    source = save_workbook(["text", "a", "b", "c"], cells, replacing=("0.5<", "0.30000000000000004<"))
    row = first_row(convert(source, suffix))
    assert [str(row[name]) for name in "abc"] == ["0.30000000000000004", *map(str, cells[2:])]


def test_a_number_too_large_for_its_date_format_is_kept(convert):
    source = save_workbook(["text", "id"], ["bad", date(1900, 1, 7)], replacing=("<v>7<", "<v>123456789<"))
    assert first_row(convert(source, "csv"))["id"] == "123456789"


@pytest.mark.parametrize("stored", ["<v></v>", "", "<v>0</v>"], ids=["openpyxl", "none", "XlsxWriter"])
def test_a_text_that_was_never_computed_is_named(convert, stored):
    source = save_workbook(["id", "text"], [], [1, '="bad"'], replacing=("<v></v>", stored))
    with pytest.raises(RestyleError, match="sheet 'Sheet', cell B3 has a formula with no stored value"):
        convert(source, "csv")


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_uncomputed_formula_in_another_column_is_an_error_only_where_it_would_be_lost(convert, suffix):
    source = save_workbook(["text", "label", "total"], ["bad", "negative", "=1+1"])
    with pytest.raises(RestyleError, match="cell C2 has a formula with no stored value"):
        convert(source, suffix)
    assert not Path(f"out.{suffix}").exists()
    with open_table(Path(source), [TEXT, LABEL]) as table:
        assert [table.text(row, 0) for row in table.rows] == ["bad"]


@pytest.mark.parametrize("value", ["bad", ""])
def test_a_formula_gives_its_stored_value(convert, value):
    stored = "><f>A2</f><v></v>", f' t="str"><f>A2</f><v>{value}</v>'
    source = save_workbook(["id", "text"], [1, "=A2"], replacing=stored)
    assert first_row(convert(source, "csv"))["text"] == value
