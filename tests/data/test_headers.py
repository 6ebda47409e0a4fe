import openpyxl
import pytest

from restyle.errors import RestyleError
from restyle.files.columns import TEXT
from restyle.files.rows import open_table

A, B = "The tea was cold.", "The lift was slow."


@pytest.fixture(params=[",", ";", "xlsx"])
def texts(request, tmp_path):
    def texts(table, column=None):
        path = tmp_path / ("a.xlsx" if request.param == "xlsx" else "a.csv")
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for line in table.split("/"):
                book.active.append([cell or None for cell in line.split(",")])
            book.save(path)
        else:
            path.write_text(table.replace("/", "\n").replace(",", request.param))
        with open_table(path, [TEXT.named(column)]) as opened:
            return [opened.text(row, opened.found[0]) for row in opened.rows]

    return texts


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f",text,type/0,{A},review/1,{B},review", [A, B]),
        (",review,type/a,cold,text/b,slow,message", ["cold", "slow"]),
        (f"id,text,/1,{A},review/2,{B},comment", [A, B]),
        (f",text/0,{A}/1,Review/2,{B}", [A, "Review", B]),
        (f"Reviews/id,comment/1,{A}", [A]),
        (f"Reviews,,/Exported,2024-05-01,/id,comment,2023/1,{A},4", [A]),
        (f"Comments,draft/id,review/1,{A}", [A]),
        (f"Exported by,Ann/id,review/1,{A}", [A]),
        (f"Reviews//text/{A}", [A]),
        (f"review/text/{A}", ["text", A]),
        (f"text,How was your stay?/{A},review", [A]),
    ],
)
def test_the_header_is_neither_a_title_nor_data(texts, table, expected):
    assert texts(table) == expected


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (f"id,remark,type/1,{A},review/2,{B},question", "columns are 'id', 'remark', 'type'"),
        ("name,remark,type/Ann,cold,review/Bo,slow,review", "columns are 'name', 'remark', 'type'"),
        (f"Reviews/id,remark/1,{A}/2,{B}", "columns are 'id', 'remark'"),
        (f"Feedback,/id,remark/1,{A}", "columns are 'id', 'remark'"),
        (f"comments,remark/3,{A}/0,{B}", "'comments' holds numbers"),
    ],
)
def test_a_doubt_is_a_question_that_naming_the_column_answers(texts, table, question):
    with pytest.raises(RestyleError, match=f"{question}.*--text"):
        texts(table)
    assert texts(table, "remark")[0] in (A, "cold")


def test_unquoted_commas_in_a_lone_column_are_named(tmp_path):
    (tmp_path / "a.csv").write_text("text\nCold, sadly\nSlow, too\n")
    with pytest.raises(RestyleError, match="line 2 has 2 cells"), open_table(tmp_path / "a.csv", [TEXT]):
        pass


def test_a_table_with_no_header_is_refused(texts):
    with pytest.raises(RestyleError, match="seems to have no header"):
        texts(f"1,{A},review/2,{B},review")
