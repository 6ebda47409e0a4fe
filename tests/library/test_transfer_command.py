import csv
import gzip
import io
import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import typer
from typer.testing import CliRunner

from restyle import RestyleError
from restyle.cli.transfer import transfer
from restyle.files.code_blocks import with_blocks
from restyle.files.records import Record, rewrite_records
from restyle.files.rows import Row
from restyle.limits import BATCH, batches
from restyle.results import Rewrite, edited

app = typer.Typer()
app.command()(transfer)


@pytest.fixture
def run(fake_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, stdin=None, color=False):
        arguments = ["--model", str(fake_folder), "--to", "positive", *arguments]
        return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False, color=color)

    return invoke


def rows_of(path):
    if path.endswith("xlsx"):
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    return list(csv.reader(io.StringIO(Path(path).read_bytes().decode(), newline="")))


def test_an_argument(run):
    result = run("The soup was awful.")
    assert (result.stdout, result.stderr) == ("The soup was great.\n", "")


# With `cold` kept, the first line fails, and so does the last, though only by its second sentence.
PARTLY_FAILING = "The soup was cold and awful.\nRude staff.\nThe bread was stale. The soup was cold.\n"


@pytest.mark.parametrize("output", [None, "out.md", "out.txt"])
def test_plain_text_keeps_a_failed_text_as_it_was(run, output):
    result = run("--keep", "cold", *(["--output", output] if output else []), stdin=PARTLY_FAILING)
    written = Path(output).read_text() if output else result.stdout
    assert written == PARTLY_FAILING.replace("Rude", "Friendly")
    counts, advice = result.stderr.splitlines()
    assert counts == "1 changed, 0 already, 2 failed"
    assert "left as it was. --attempts" in advice


def test_attempts_are_written_on_request_or_beside_their_status(run):
    attempts = ["The soup was cold and great.", "Friendly staff.", "The bread was fresh. The soup was cold."]
    result = run("--keep", "cold", "--attempts", stdin=PARTLY_FAILING)
    assert (result.stdout.splitlines(), result.stderr) == (attempts, "1 changed, 0 already, 2 failed\n")
    result = run("--keep", "cold", "--output", "out.csv", stdin=PARTLY_FAILING)
    assert [row[1] for row in rows_of("out.csv")[1:]] == attempts
    assert result.stderr == "1 changed, 0 already, 2 failed\n"
    result = run("--keep", "cold", "--explain", stdin=PARTLY_FAILING)
    assert (result.stdout.splitlines()[0], result.stderr) == (attempts[0], "")


def test_lines_keep_their_number_and_their_ends(run):
    assert (
        run(stdin=b"Awful.\r\n\n  \nbad\xe2\x80\xa8bad").stdout_bytes
        == b"Great.\r\n\n  \ngood\xe2\x80\xa8good\n"
    )


def test_wrapped_lines_are_one_sentence_and_come_back_as_many(run):
    lines = "Rude staff\r\nIt was an\r\nawful meal.\n\nso bad\n"
    assert run(stdin=lines).stdout_bytes == b"Friendly staff\r\nIt was a\r\ngreat meal.\n\nso good\n"
    assert "It was an\ngreat meal." in run("--each-line", stdin=lines).stdout
    rewrites = [
        Rewrite.from_dict(json.loads(line)) for line in run("--json", stdin=lines).stdout.splitlines()
    ]
    assert [rewrite.source for rewrite in rewrites] == lines.splitlines()
    assert [edited(rewrite.source, rewrite.edits) for rewrite in rewrites[1:3]] == ["It was a", "great meal."]


@pytest.mark.parametrize(
    "block",
    [
        "```sh\necho bad\n\n~~~\nawful --bad\n```\n",
        "~~~~\n~~~\nso bad\n~~~~~\n",
        "1. ```\n   so bad\n   ```\n\n```\nso bad\n```\n",
        "> ```\n> so bad\n> ```\n",
        "    ```\n    so bad\n    ```\n",
        "```\n> ```\nso bad\n```\n",
        "<div><pre>\nso bad\n</pre></div>\n",
        "<PRE class='a'>\nso bad\n</pre>\n",
        "<script>\n// so bad\n</script>\n",
        "---\ntitle: so bad\n---\n",
    ],
)
def test_a_block_of_code_among_lines_stays_as_it_is(run, block):
    lines = f"{block}It was an\nawful meal.\n"
    assert run("--attempts", stdin=lines).stdout == f"{block}It was a\ngreat meal.\n"


@pytest.mark.parametrize("line", ["```", "<pre>", "---", "~~~ hey ~~~", "<pre>a</pre>"])
def test_a_line_that_only_looks_like_the_start_of_a_block_hides_no_other(run, line):
    ending = "" if " " not in line and "/" not in line else "~~~\n</pre>\n"
    assert run(stdin=f"{line}\nso bad\n{ending}").stdout == f"{line}\nso good\n{ending}"


@pytest.mark.parametrize("text", ["Title\n~~~~~\n\nSo bad.\n\nOther\n~~~~~", "---\nSo bad.\nSo cold.\n---"])
def test_prose_between_two_underlines_or_rules_is_no_block(text):
    assert list(with_blocks(text.split("\n"), str)) == [[line] for line in text.split("\n")]


def test_a_block_that_would_be_too_long_for_one_text_is_read_as_lines():
    lines = ["```", *["a" * 999] * 100, "```", "b", "```"]
    assert list(map(len, with_blocks(lines, str))) == [1] * 101 + [3]


def test_a_gettext_file_is_left_to_fix(run):
    Path("app.po").write_text('msgid ""\n"So bad."\nmsgstr ""\n')
    with pytest.raises(RestyleError, match="restyle fix"):
        run("--input", "app.po")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_in_any_usual_encoding(run, encoding):
    opening = "We didn’t order the “crème brûlée”, so we paid £15.\r\n"
    Path("in.txt").write_bytes(f"{opening}The café wasn’t bad.\r\n\r\nAwful".encode(encoding))
    run("--input", "in.txt", "--output", "out.txt")
    assert Path("out.txt").read_bytes().decode() == f"{opening}The café wasn’t good.\r\n\r\nGreat"


def test_a_named_encoding_serves_files_and_pipes(run):
    content = "Żurek był bad.\n"
    Path("in.txt").write_bytes(content.encode("cp1250"))
    Path("in.csv").write_bytes(f"text\n{content}".encode("cp1250"))
    for source in (["--input", "in.txt"], ["--input", "in.csv"], []):
        assert (
            "Żurek był " in run(*source, "--encoding", "Windows-1250", stdin=content.encode("cp1250")).stdout
        )


@pytest.mark.parametrize(
    ("text", "output", "is_marked"),
    [("café", "out.csv", True), ("tea", "out.csv", False), ("café", "out.tsv", False)],
)
def test_a_csv_with_accents_is_marked_for_excel(run, text, output, is_marked):
    run(text, "--output", output)
    written = Path(output).read_bytes().decode()
    assert written.startswith("\ufefftext" if is_marked else "text")
    assert text in written


def test_a_gzipped_table_keeps_its_dialect(run):
    Path("in.csv.gz").write_bytes(gzip.compress(b"sep=;\ntext\nBad, too.\n"))
    run("--input", "in.csv.gz", "--output", "out.csv")
    assert (
        Path("out.csv").read_text().startswith("sep=;\ntext;output;status;confidence\nBad, too.;Good, too.;")
    )


def test_json_is_the_librarys_answer(run, model):
    lines = run("--json", stdin="Awful soup.\n\nGreat\u2028soup.\n").stdout.splitlines()
    expected = model.transfer_many(["Awful soup.", "", "Great\u2028soup."], "positive")
    assert [json.loads(line) for line in lines] == [rewrite.to_dict() for rewrite in expected]


def test_explain_shows_the_diff_and_obeys_no_escape(run):
    plain = run("[red]\x1b[2J Awful", "--explain").stdout
    assert "[red]\\x1b[2J [-Awful-]{+Great+}" in plain
    assert "evidence: the opposite of awful" in plain
    assert "step: swapped 1" in plain
    coloured = run("\x1b[2J awful", "--explain", color=True).stdout
    assert "\x1b[31m[-awful-]" in coloured
    assert "\x1b[2J" not in coloured


def test_a_csv_keeps_its_dialect_and_its_other_columns(run):
    Path("in.csv").write_bytes(b'Survey\r\nid;Review;status\r\n007;"Bad;\nawful";-5\r\n\r\n1.10;;NA\r\n')
    run("--input", "in.csv", "--output", "out.csv")
    assert Path("out.csv").read_bytes() == (
        b"Survey\r\nid;Review;status;output;status_2;confidence\r\n"
        b'007;"Bad;\nawful";-5;"Good;\ngreat";changed;0.998\r\n;;;;;\r\n1.10;;NA;;already;0.5\r\n'
    )


def test_a_raw_tsv_stays_raw(run):
    Path("in.tsv").write_text('id\ttext\n1\t"Bad soup\n2\tbad\n')
    assert run("--input", "in.tsv").stdout.splitlines()[1] == '1\t"Bad soup\t"Good soup\tchanged\t0.998'


def test_json_lines_keep_every_key(run):
    Path("in.jsonl").write_text(
        '{"text": "bad", "a": [1, {"b": null}]}\n\n{"text": "x", "output": "\\ud83d"}\n'
    )
    first, blank, last = run("--input", "in.jsonl").stdout.splitlines()
    assert json.loads(first) == {
        "text": "bad",
        "a": [1, {"b": None}],
        "output_2": "good",
        "status": "changed",
        "confidence": 0.998,
    }
    assert (blank, json.loads(last)["output"]) == ("", "\ud83d")


def test_parquet_keeps_its_types(run):
    table = pa.table({"n": pa.array([1, None], pa.int8()), "text": ["bad", None], "tags": [["a"], []]})
    pq.write_table(table, "in.parquet")
    run("--input", "in.parquet", "--output", "out.parquet")
    written = pq.read_table("out.parquet")
    assert written.select(table.column_names).equals(table)
    assert written["output"].to_pylist() == ["good", ""]


def test_xlsx_keeps_its_values(run):
    book = openpyxl.Workbook()
    for row in (["text", "day", "n"], ["bad", date(2020, 1, 2), 1.5, "a note"]):
        book.active.append(row)
    book.save("in.xlsx")
    run("--input", "in.xlsx", "--output", "out.xlsx")
    row = rows_of("out.xlsx")[1]
    assert (row[0], row[1].date(), row[2]) == ("bad", date(2020, 1, 2), 1.5)
    assert {"a note", "good", "changed"} <= set(row)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
@pytest.mark.parametrize("count", [0, BATCH + 1])
def test_every_format_can_be_written_and_read_again(run, suffix, count):
    texts = [
        f'bad, "{index}"\r\n\x01\t_x0041_' if suffix != "xlsx" else f"bad\r\n\x01{index}"
        for index in range(count)
    ]
    pq.write_table(pa.table({"text": pa.array(texts, pa.string())}), "in.parquet")
    run("--input", "in.parquet", "--output", f"out.{suffix}")
    if count or "json" not in suffix:
        lines = run("--input", f"out.{suffix}", "--text", "output", "--json").stdout.splitlines()
        assert [json.loads(line)["source"] for line in lines] == [
            text.replace("bad", "good") for text in texts
        ]


def test_cells_stay_text_in_a_spreadsheet(run):
    Path("in.csv").write_text("text,a,b,c\n=1+1 bad,=A1,@SUM(A1),-5\n- bad,+44 20,@maria,#N/A\n")
    run("--input", "in.csv", "--output", "out.csv")
    assert [row[:5] for row in rows_of("out.csv")[1:]] == [
        ["'=1+1 bad", "'=A1", "'@SUM(A1)", "-5", "'=1+1 good"],
        ["'- bad", "+44 20", "@maria", "#N/A", "'- good"],
    ]
    run("--input", "in.csv", "--output", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert {cell.data_type for row in sheet["A:E"] for cell in row} == {"s"}
    assert sheet["E2"].value == "=1+1 good"


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_overwritten(run, link):
    Path("in.txt").write_text("bad\n")
    if link:
        link("in.txt", "out.txt")
    with pytest.raises(RestyleError, match="is the input"):
        run("--input", "in.txt", "--output", "out.txt" if link else "./in.txt")
    assert Path("in.txt").read_text() == "bad\n"


@pytest.mark.parametrize("source", [{"file": Path("in.txt")}, {}], ids=["--input", "stdin"])
def test_standard_output_is_never_added_to_the_input(fake_folder, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("bad\n")
    with Path("in.txt").open() as stdin, Path("in.txt").open("a") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(sys, "stdout", stdout)
        with pytest.raises(RestyleError, match="standard output goes to the input"):
            transfer(model=fake_folder, to="positive", **source)
    assert Path("in.txt").read_text() == "bad\n"


@pytest.mark.parametrize("source", [{"file": Path("in.txt")}, {}], ids=["--input", "stdin"])
def test_an_input_that_is_emptied_midway_gives_no_output(fake_folder, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("The soup was bad, sadly.\n" * 8 * BATCH)
    monkeypatch.setattr("restyle.runtime.progress.Tally.show", lambda *_: Path("in.txt").write_text(""))
    with Path("in.txt").open() as stdin, pytest.raises(RestyleError, match="changed while it was being read"):
        monkeypatch.setattr(sys, "stdin", stdin)
        transfer(model=fake_folder, to="positive", output=Path("out.txt"), **source)
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


@pytest.mark.parametrize("output", ["loop", "loop/out.txt"])
def test_an_output_that_is_a_loop_of_links_is_named(run, output):
    Path("loop").symlink_to("loop")
    with pytest.raises(RestyleError, match=f"cannot write {output}: Too many levels of symbolic links"):
        run("bad", "--output", output)


@pytest.mark.parametrize("output", ["out.txt", "out.xlsx", "out.parquet"])
def test_a_long_line_is_refused_by_number_and_the_old_output_stays(run, output):
    Path("in.txt").write_text("bad\n" * 299 + "a" * 100_001)
    Path(output).write_text("old")
    with pytest.raises(RestyleError, match=r"in\.txt, line 300 is longer than the limit of 100,000"):
        run("--input", "in.txt", "--output", output)
    assert Path(output).read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"in.txt", output}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad", "--input", "in.csv"], "not both"),
        (["bad", "--text", "review"], "give the table's file"),
        (["--input", "in.csv", "--text", "review"], "no column 'review'. Its columns are 'text'"),
        (["--input", "in.csv", "--output", "."], "ordinary file"),
        (["--input", "in.csv", "--output", "out.xlsx", "--json"], "JSON Lines"),
        (["--input", "in.csv", "--output", "out.xls"], "cannot write out.xls"),
        (["--input", "in.csv", "--strength", "2"], "from 0 to 1"),
        (["--input", "in.csv", "--workers", "2"], "need --output"),
        (["--input", "in.csv", "--encoding", "hex"], "no encoding 'hex'"),
        (["--input", "in.docx"], "cannot read in.docx"),
        ([], "standard input, line 1 is not in utf-8: save it as UTF-8"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    Path("in.csv").write_text("text\nbad\n")
    with pytest.raises(RestyleError, match=message):
        run(*arguments, stdin=b"caf\xe9\n")


def test_no_more_than_a_batch_is_read_ahead(model):
    read, written = [], []

    def records():
        for index in range(3 * BATCH):
            read.append(index)
            assert len(read) - len(written) <= BATCH
            yield Record("bad", Row(index, []))

    def engine(texts, write):
        for batch in batches(texts):
            write(model.transfer_many(batch, "positive"))

    rewrite_records(records(), engine, written.extend)
    assert [record.row.number for record, _ in written] == read


def test_a_closed_pipe_ends_the_command_quietly(fake_folder, tmp_path):
    (tmp_path / "in.txt").write_text("The soup was awful.\n" * 50_000)
    program = "import fake_model; fake_model.install(); from restyle.cli.app import main; main()"
    arguments = ["transfer", "--model", fake_folder, "--to", "positive", "--input", tmp_path / "in.txt"]
    tests, pipe = Path(__file__).parents[1], subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments], cwd=tests, stdout=pipe, stderr=pipe
    ) as job:
        assert job.stdout.readline() == b"The soup was great.\n"
        job.stdout.close()
        assert job.stderr.read() == b""
