import csv
import json
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import duckdb
import openpyxl
import pyarrow.parquet as pq
import pytest
from made_up_workspace import made_up_cases, write_workspace
from operating import ROOT, change_settings
from typer.testing import CliRunner

from restyle.artifacts import layout
from restyle.cli.app import app
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.releases.records import Event, GateVerdict, History
from restyle.releases.rows import release_rows
from restyle.releases.store import Releases
from restyle.sql.database import open_views
from restyle.sql.reference import with_reference
from restyle.tasks.report.artifacts import QUERIES, Artifacts
from restyle.tasks.report.views import VIEWS

PAGE = (ROOT / "docs/sql.md").read_text()
CASES = made_up_cases(20)
AWKWARD = ["=1+1", "\x1b[2Jred\x9b\nnext", "-5 stars", "很好"]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """In a folder whose name DuckDB would read as a pattern, as a column, or as the end of a string."""
    (root := tmp_path / "system=it's[1]").mkdir()
    monkeypatch.chdir(root)
    write_workspace(
        root,
        CASES,
        outputs={"theirs": AWKWARD * 5},
        systems={"pto": {"method": "pto", "seeds": [1, 2]}, "removed": {"method": "pto"}},
        external={"theirs": {"kind": "published"}},
        report={"resamples": 100},
    )
    change_settings(root, {"systems": {"pto": {"method": "pto", "seeds": [1, 2]}}})


def query(*arguments, stdin=None):
    return CliRunner().invoke(app, ["query", *arguments], input=stdin, catch_exceptions=False)


def test_each_view_has_the_runs_of_the_settings_and_says_which_it_leaves_out(capsys):
    def runs(views, name):
        return views.sql(
            f"SELECT DISTINCT system, run FROM {name} WHERE run NOT NULL ORDER BY ALL"
        ).fetchall()

    views, ours = open_views(load_params(), ()), [("pto", "pto"), ("pto", "pto-seed2")]
    assert runs(views, "scores") == [("human", "human"), *ours, ("theirs", "theirs")]
    assert runs(views, "outputs") == [*ours, ("theirs", "theirs")]
    assert runs(views, "curves") == runs(views, "costs") == ours
    assert views.sql("SELECT 100 * avg(usable::INT) FROM scores WHERE system = 'pto'").fetchall() == [(85,)]
    joined = "FROM outputs JOIN scores USING (run, case_id, output) JOIN cases USING (case_id)"
    assert len(views.sql(joined).fetchall()) == 3 * len(CASES)
    assert capsys.readouterr().err == ""

    (layout.SCORES / "theirs.parquet").unlink()
    views = open_views(load_params(), {"pto-seed2"})
    assert runs(views, "scores")[1:] == runs(views, "outputs") == runs(views, "curves") == ours[:1]
    stale, missing = capsys.readouterr().err.splitlines()
    assert "leave out pto-seed2, whose scores were not made from today's settings" in stale
    assert "leave out theirs, whose scores are missing" in missing


def test_every_query_of_the_report_runs_as_it_is_also_in_plain_duckdb():
    query("--database", "saved.duckdb")
    artifacts = Artifacts(load_params())
    with duckdb.connect("saved.duckdb", read_only=True) as plain:
        for path in QUERIES.glob("*.sql"):
            rows = plain.sql(query("--show", path.stem).stdout).fetchall()
            assert rows == [tuple(row.values()) for row in artifacts.query(path.stem)]
        for name, view in VIEWS.items():  # no column needs quotes
            names = view.table().column_names
            assert plain.sql(f"SELECT {', '.join(names)} FROM {name}").columns == names
    leaderboard = query("--show", "leaderboard").stdout
    assert leaderboard.startswith("--")
    printed = query(leaderboard).stdout
    assert [line.split()[3] for line in printed.splitlines()[2:5]] == ["human", "pto", "theirs"]
    assert query("-", stdin=leaderboard).stdout == printed


def test_the_page_is_current_and_its_examples_run():
    assert with_reference(PAGE) == PAGE, "python -m restyle.sql.reference docs/sql.md"
    views = open_views(load_params(), ())
    examples = re.findall(r'^restyle query (".*)', PAGE, re.MULTILINE)
    assert examples and all(views.sql(shlex.split(example)[0]).columns for example in examples)


def test_text_stays_text():
    sql = "SELECT output, -1.23456 * case_id::DOUBLE AS n FROM outputs WHERE run = 'theirs' AND case_id < 4"
    assert query(sql).stdout.splitlines() == [
        "output                      n",
        "--------------------  -------",
        "=1+1                       -0",
        r"\x1b[2Jred\x9b\nnext  -1.2346",
        "-5 stars              -2.4691",
        "很好                  -3.7037",
    ]
    for suffix in ("csv", "parquet", "xlsx", "jsonl"):
        query(sql, "--output", f"out.{suffix}")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1:4] == [["'=1+1", "-0"], [AWKWARD[1], "-1.23456"], ["'-5 stars", "-2.46912"]]
    assert query(sql, "--csv").stdout.startswith("output,n\n'=1+1,")
    assert pq.ParquetFile("out.parquet").read()["output"].to_pylist() == AWKWARD
    assert [json.loads(line)["output"] for line in Path("out.jsonl").read_text().splitlines()] == AWKWARD
    cell = openpyxl.load_workbook("out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["SELEC 1"], 'syntax error at or near "SELEC"'),
        (["SELECT usabel FROM scores"], 'Candidate bindings: "usable"'),
        (["SELECT output::INT FROM scores", "--output", "kept.csv"], "Could not convert"),
        (["SELECT output::INT FROM scores", "--output", "kept.parquet"], "Could not convert"),
        (["--jsn"], "must end with a query"),
        (["SELECT '\udcff'"], "not UTF-8"),
        (["--show", "../views"], "the report's queries are ablations, "),
        (["--database", "kept.csv"], "ends in .duckdb"),
        ([], "give one of"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(arguments, message):
    for name in ("kept.csv", "kept.parquet"):
        Path(name).write_text("old")
    with pytest.raises(RestyleError) as caught:
        query(*arguments)
    assert message in str(caught.value) and "\n" not in str(caught.value)
    assert [path.read_text() for path in Path().glob("*kept*")] == ["old", "old"]


def test_local_files_can_be_joined_and_no_extension_is_fetched(monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    views, asked = open_views(load_params(), ()), []
    Path("mine.csv").write_text("case_id,note\n3,hard\n")
    assert views.sql("SELECT source FROM cases JOIN 'mine.csv' USING (case_id)").fetchall() == [
        (CASES[3]["source"],)
    ]

    class Repository(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Repository) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(duckdb.PermissionException):
            views.execute(f"INSTALL spatial FROM 'http://127.0.0.1:{server.server_port}'")
        server.shutdown()
    assert asked == []


def test_releases_has_refusals_and_rollbacks_even_with_no_scores():
    def event(action, release, previous, usable=None, **facts):
        reasons = ["it is worse"] * (action == "refused")
        verdict = usable and GateVerdict(
            reasons=reasons, rows=50, judge_accuracy=99, candidate={"usable": usable}, live={"usable": 1}
        )
        shared = {"model": "m", "data_hash": "d", "verdict": verdict}
        return Event(action=action, release=release, previous=previous, **shared, **facts)

    shutil.rmtree(layout.DATA)
    layout.RELEASES.mkdir()
    events = [
        event("released", 1, None, 70, sentences={"a": 5, "b": 6}),
        event("refused", None, 1, 40),
        event("released", 2, 1, 80, sentences={"a": 9, "b": 9}),
        event("rolled back", 1, 2),
    ]
    History(events=events).write(layout.RELEASES / "history.json")
    columns = "event, action, release, usable, live_measures['usable'], sentences, reasons"
    assert open_views(load_params(), ()).sql(f"SELECT {columns} FROM releases").fetchall() == [
        (1, "released", 1, 70, 1, 11, []),
        (2, "refused", None, 40, 1, None, ["it is worse"]),
        (3, "released", 2, 80, 1, 18, []),
        (4, "rolled back", 1, 70, None, 11, []),
    ]


@pytest.mark.parametrize(("folder", "joint", "usable"), [("format-1", 80, None), ("format-2", 90.4, 82.7)])
def test_an_old_history_shows_what_is_known(folder, joint, usable):
    stored = ROOT / "tests/compatibility" / folder / "releases"
    [row] = VIEWS["releases"].table([release_rows(Releases(stored))]).to_pylist()
    assert row["system"] == json.loads((stored / "0001/release.json").read_text())["system"]
    assert (row["joint"], row["usable"]) == pytest.approx((joint, usable), abs=0.05)
    assert (row["time"].year, row["release"], row["commit"]) == (2026, 1, None)
