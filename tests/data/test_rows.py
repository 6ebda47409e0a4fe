import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from restyle.errors import RestyleError
from restyle.files.columns import LABEL, TEXT
from restyle.files.rows import open_table

ROWS = [
    ["The café wasn’t bad, really.", "NA"],
    ['"Never again", he said; twice.', "0"],
    ["'Tis fine", "1.10"],
]


def read(path, text=None):
    with open_table(path, [TEXT.named(text), LABEL]) as table:
        return [[table.text(row, position) for position in table.found] for row in table.rows]


def delimited(rows=ROWS, header=("text", "label"), **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows([header, *rows])
    return buffer.getvalue()


def saved(tmp_path, name, content, encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d[1].csv", delimited()),
        ("a.CSV", delimited(delimiter=";", header=(" Review Text", "SENTIMENT "))),
        ("a.csv", delimited(delimiter="|", lineterminator="\r")),
        ("a.csv", "sep=;\nReviews;\nExported in May, by hand\n\n" + delimited(delimiter=";")),
        ("a.csv", delimited(quoting=csv.QUOTE_ALL).replace('","', '", "')),
        ("a.csv", f"```csv\n{delimited()}```\n"),
        ("quoted.tsv", delimited(delimiter="\t")),
        ("raw.tsv", "text\tlabel\n" + "\n".join(map("\t".join, ROWS))),
        ("a.jsonl", "\n".join(json.dumps({"label": label, "text": text}) for text, label in ROWS)),
        ("a.json", json.dumps([{"Text": text, "label": label} for text, label in ROWS], indent=2)),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name, content):
    assert read(saved(tmp_path, name, content)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert read(saved(tmp_path, "a.csv", delimited(), encoding)) == ROWS


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv.gz", delimited()), ("a.TSV.GZ", delimited(delimiter="\t")), ("renamed.csv", delimited())],
)
def test_a_gzipped_table_is_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content.encode("cp1252")))
    assert read(tmp_path / name) == ROWS


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("text\tlabel\nbad\rsoup\ta\nfine\tb\n", [["bad\rsoup", "a"], ["fine", "b"]]),
        ("label,text\r\na,bad\rsoup\r\n", [["bad\rsoup", "a"]]),
        ("text,label\nbad,a\rfine,b\r", [["bad", "a"], ["fine", "b"]]),
        ('text,label\n"a,b\r\rc,d\re",f\n', [["a,b\r\rc,d\re", "f"]]),
    ],
)
def test_a_lone_carriage_return_parts_only_whole_rows(tmp_path, content, rows):
    assert read(saved(tmp_path, "a.csv", content)) == rows


def test_stray_quotes_in_a_raw_tsv_merge_no_rows(tmp_path):
    rows = [['"Great start', "a"], ["middle", "b"], ['a screen of 5"', "a"]]
    assert read(saved(tmp_path, "a.tsv", "text\tlabel\n" + "\n".join(map("\t".join, rows)))) == rows


@settings(max_examples=40)
@given(texts=st.lists(st.text("ab ,;|\"'\n", max_size=12), max_size=6), delimiter=st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, delimiter):
    rows = [[text, "x"] for text in texts]
    assert read(saved(tmp_path_factory.getbasetemp(), "a.csv", delimited(rows, delimiter=delimiter))) == rows


def test_typed_labels_become_strings_and_a_folder_is_no_column(tmp_path):
    (tmp_path / "label=x").mkdir()
    path = tmp_path / "label=x" / "a.parquet"
    pq.write_table(pa.table({"text": ["a", "b", None], "label": [1.0, float("nan"), 2.5]}), path)
    assert read(path) == [["a", "1"], ["b", ""], ["", "2.5"]]


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Rows")
    for cells in (
        ["Reviews"],
        [],
        [None, "Label", "Text"],
        [None, 0, "Bad_x000D_\nsoup"],
        [None, True, "Fine"],
    ):
        sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [["Bad\r\nsoup", "0"], ["Fine", "true"]]


def test_rows_know_the_line_that_they_start_on(tmp_path):
    with open_table(
        saved(tmp_path, "a.csv", 'Title\r\ntext;n\r\n"a\r\nb";1\r\n\r\nc;2\r\n'), [TEXT]
    ) as table:
        assert list(table.rows) == [(3, ["a\r\nb", "1"]), (5, ["", ""]), (6, ["c", "2"])]
        assert (table.titles, table.dialect.delimiter, table.dialect.newline) == ([["Title"]], ";", "\r\n")


def test_a_named_column_settles_an_ambiguity(tmp_path):
    assert read(saved(tmp_path, "a.csv", "Review,Comment,label\na,b,c\n"), text="comment") == [["b", "c"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "Title\nfoo;bar\n1;2\n",
            "no text column. Its columns are 'foo', 'bar'. Choose one with --text",
        ),
        ("a.csv", "review,comment,label\n", "each of 'review', 'comment' could be the text column"),
        ("a.csv", "text,label\nfine,a\nnot, fine,b\n", "line 3 has 3 cells, but the header has 2"),
        ("a.csv", 'text,label\nfine,a\n"open,b\nfine,a\n', "line 3: a double quote is out of place"),
        ("a.csv", "", "It is empty"),
        ("a.jsonl", '{"text": "a", "label": 1}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "a", "label": [1, 2]}\n', "line 1: 'label' holds several values"),
        ("a.parquet", "text,label\n", "not a Parquet file"),
        ("a.xlsx", "text,label\n", "not an xlsx workbook"),
        ("a.xls", "", "save it as CSV"),
    ],
)
def test_a_fault_is_named(tmp_path, name, content, message):
    with pytest.raises(RestyleError, match=message):
        read(saved(tmp_path, name, content))
