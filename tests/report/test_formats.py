import csv
import io
import os
import shutil
import subprocess

import pytest

from restyle.tasks.report.formats import as_csv, as_latex, as_markdown
from restyle.tasks.report.tables import Column, Table

TEXTS = ["=1+1", "\t@SUM(A1)", "*starred", "[1em]", 'a\r\n"b" | c\a', r"\input{absent}", "#&%_~^$<b>", "丁寧"]
LATIN = "".join(map(chr, range(0x21, 0x250)))


def table_of(texts):
    rows = [{"text": text, "score": {"value": -1.0, "low": -2.0, "high": -0.01}} for text in texts]
    columns = [Column("text", "Text"), Column("score", "Score", 1, with_interval=True)]
    return Table("texts", "100% это", columns, rows, texts[:8])


def test_csv_keeps_text_and_numbers_and_holds_no_formula():
    header, *rows = csv.reader(io.StringIO(as_csv(table_of(TEXTS)).text(), newline=""))
    assert header == ["text", "score", "score_low", "score_high"]
    assert [row[0] for row in rows] == ["'=1+1", "'\t@SUM(A1)", *TEXTS[2:]]
    assert rows[0][1:] == ["-1.0", "-2.0", "-0.01"]


def test_markdown_has_a_line_a_row_and_a_figure_a_cell():
    lines = as_markdown(table_of(["a\n| <b> *c*"])).text().splitlines()
    assert lines[2:4] == [r"| a \| \<b\> \*c\* | -1.0 | -2.0 | 0.0 |", ""]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_every_table_compiles_and_fits_its_page(comparison, awkward, tmp_path):
    letters = [LATIN[first : first + 8] for first in range(0, len(LATIN), 8)]
    tables = [as_latex(table_of([*TEXTS, *letters])).text()]
    tables += [path.read_text() for reports in (comparison, awkward) for path in reports.glob("tables/*.tex")]
    assert len(tables) > 10
    body = "\\clearpage\n".join(tables)
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}\listoftables{body}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"],
        cwd=tmp_path,
        env=os.environ | {"TEXMFVAR": str(tmp_path)},
        capture_output=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")
