import csv
from pathlib import Path

import openpyxl
import pytest
from made_up_workspace import made_up_cases, write_workspace

from restyle.errors import RestyleError
from restyle.metrics.ratings import export_sheets, import_sheets, ordinal_alpha, read_ratings
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance

SYSTEMS = {"pto": {"method": "pto"}, "tsst": {"method": "tsst"}}


@pytest.fixture
def params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_workspace(tmp_path, made_up_cases(12), outputs={"tsst": ["=1+1\a"] * 12}, systems=SYSTEMS)


@pytest.fixture
def sheets(params):
    return export_sheets(list(SYSTEMS), 4, 2, 1, Path("sheets"))


def rows_of(sheet):
    return [list(row) for row in openpyxl.load_workbook(sheet).active.iter_rows(values_only=True)]


def fill(sheet, good, bad=(1, 1, 1, 0)):
    book = openpyxl.load_workbook(sheet)
    for row in book.active.iter_rows(min_row=2):
        for cell, value in zip(row[5:], bad if row[4].value.startswith("=") else good, strict=True):
            cell.value = value
    book.save(sheet)
    return sheet


def ratings_table(params):
    return Contents(Artifacts(params), Provenance(params)).ratings


def test_alpha_of_krippendorffs_worked_example():
    """Four observers and twelve units, with gaps, in "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(value) for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert ordinal_alpha(units) == pytest.approx(0.815, abs=0.0005)


@pytest.mark.parametrize("units", [[], [[1], [2]], [[3, 3], [3, 3]]])
def test_alpha_needs_pairs_and_variation(units):
    assert ordinal_alpha(units) is None


def test_sheets_are_blind_balanced_and_shuffled(sheets):
    first, second = ([row[0] for row in rows_of(sheet)[1:]] for sheet in sheets)
    assert first != second
    assert sorted(first) == sorted(second)
    assert sorted(row[2] for row in rows_of(sheets[0])[1:]) == ["negative"] * 4 + ["positive"] * 4
    assert not any(system in str(rows_of(sheets[0])) for system in SYSTEMS)
    assert {cell.data_type for cell in openpyxl.load_workbook(sheets[0]).active["E"]} == {"s"}
    with pytest.raises(RestyleError, match="may hold ratings"):
        export_sheets(list(SYSTEMS), 4, 2, 1, Path("sheets"))


def test_the_report_has_means_success_and_agreement(params, sheets):
    assert (
        import_sheets([fill(sheets[0], (5, 4, 4, 2)), fill(sheets[1], (5, 3, 4, None))], replace=False) == 16
    )
    table = ratings_table(params)
    assert [list(row.values()) for row in table.rows] == [
        ["pto", 4, None, 5, 3.5, 4, 2, 50],
        ["tsst", 4, None, 1, 1, 1, 0, 0],
    ]
    assert "style 1.00" in table.notes[-1]

    write_workspace(Path.cwd(), made_up_cases(12), systems=SYSTEMS)  # tsst now writes something else
    assert list(ratings_table(params).rows[1].values()) == ["tsst", 0, 4, *[None] * 5]


def test_a_sheet_saved_as_a_european_csv_reads_the_same(sheets):
    import_sheets([fill(sheets[0], (5, 4, 4, 2))], replace=False)
    clean = read_ratings()
    header, *rows = rows_of(sheets[0])
    with Path("Copy of sheet.csv").open("w", encoding="cp1252", newline="") as file:
        body = ([*row[:5], *(f" {value},00" for value in row[5:])] for row in rows)
        csv.writer(file, delimiter=";").writerows(
            [["Évaluation"], [], map(str.title, header), *body, [""] * 9]
        )
    assert import_sheets([Path("Copy of sheet.csv")], replace=False) == 8
    assert read_ratings() == clean


@pytest.mark.parametrize("wrong", [0, 6, 3.5, "good"])
def test_a_rating_off_the_scale_names_its_row_and_nothing_is_stored(sheets, wrong):
    with pytest.raises(
        RestyleError, match=r"rater-2\.xlsx.*row \d+: content must be a whole number from 1 to 5"
    ):
        import_sheets([fill(sheets[0], (5, 4, 4, 2)), fill(sheets[1], (5, wrong, 4, 2))], replace=False)
    assert not read_ratings()


def test_ratings_are_overwritten_only_on_request(sheets):
    with pytest.raises(RestyleError, match="no ratings in"):
        import_sheets(sheets, replace=False)
    import_sheets([fill(sheets[0], (5, 4, 4, 2))], replace=False)
    with pytest.raises(RestyleError, match="--replace"):
        import_sheets([fill(sheets[0], (2, 4, 4, 2))], replace=False)
    import_sheets(sheets[:1], replace=True)
    assert set(read_ratings()["style"].to_pylist()) == {1, 2}
