import pytest

from restyle.artifacts.schemas.pairs import Pair
from restyle.distillation.corrections import read_corrections, write_corrections
from restyle.errors import RestyleError

STYLES = ["original", "polite"]


def test_a_text_stays_text_in_a_spreadsheet_and_comes_back_as_it_was(tmp_path):
    texts = {"original": '=SUM(A1), "café"', "polite": "- it's\nfine"}
    write_corrections(path := tmp_path / "examples.csv", [Pair(*texts.values(), *texts)])
    assert "'=SUM" in path.read_text("utf-8-sig")
    assert read_corrections(path, STYLES) == [texts]


def test_it_is_read_as_a_spreadsheet_saves_it_and_a_row_with_no_rewrite_is_struck_out(tmp_path):
    rows = "Style;Source;Target;Rewrite;note\r\n"
    rows += "Original;Go.;Polite;Do go, chérie.;\r\n;;;;\r\noriginal;No.;polite;;bad\r\n"
    (path := tmp_path / "examples.csv").write_bytes(rows.encode("cp1252"))
    assert read_corrections(path, STYLES) == [{"Original": "Go.", "Polite": "Do go, chérie."}]


def test_an_unknown_style_is_named_with_its_line(tmp_path):
    (path := tmp_path / "examples.csv").write_text("style,source,target,rewrite\noriginal,Go.,kind,Do go.\n")
    with pytest.raises(RestyleError, match="line 2: style and target must be two of 'original', 'polite'"):
        read_corrections(path, STYLES)
