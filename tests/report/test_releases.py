"""The section on releases, a retrain's own report, and what changed between two releases."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from made_up_workspace import made_up_cases, write_workspace
from operating import ROOT
from releasing import candidate, change_a_byte
from typer.testing import CliRunner

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.cli.releases import app
from restyle.errors import RestyleError
from restyle.releases.changes import changes_between
from restyle.releases.records import GateVerdict
from restyle.releases.seen import SEEN
from restyle.releases.store import Releases
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.build import build
from restyle.tasks.report.provenance import Provenance


@pytest.fixture
def params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"systems": {"pto": {"method": "pto"}}, "report": {"resamples": 100}}
    return write_workspace(tmp_path, made_up_cases(12), **settings)


def retrain(word, *reasons, judges="j", rows="r", learnt=(1, 2), rate=1, torch="2.0", reporter=None):
    write_table(Path("seen"), SEEN, {"hash": list(learnt)})
    rewrites = {"Bad.": word, "Fine.": "Fine.", word: word}
    outputs = [{"source": source, "target": "positive", "output": text} for source, text in rewrites.items()]
    write_table(Path("rewrites"), OUTPUTS, outputs)
    offered = replace(
        candidate(word), settings={"training": {"rate": rate, "k": 5}}, rewrites=Path("rewrites")
    )
    write_json(offered.folder / "lineage/record.json", {"commit": "c0ffee", "packages": {"torch": torch}})
    verdict = GateVerdict(reasons=list(reasons), rows=9, judge_accuracy=9, candidate={"acceptable": 50})
    verdict.judges, verdict.test_rows = judges, rows
    releases = Releases()
    return releases.decide(offered, verdict, against=releases.live(), seen=Path("seen"), reporter=reporter)


def test_scores_are_marked_where_the_judges_or_the_test_rows_changed(params):
    retrain("good")
    retrain("poor", "it is worse")
    retrain("great", judges="new")
    retrain("super", judges="new", rows="more")
    Releases().roll_back(1)
    rows = Artifacts(params).query("releases")
    assert [(row["action"], row["changed"], row["period"]) for row in rows] == [
        ("released", None, 0),
        ("refused", None, 0),
        ("released", "judges", 1),
        ("released", "test rows", 2),
        ("rolled back", "judges and test rows", 3),
    ]
    assert (rows[1]["remarks"], rows[1]["commit"]) == ("it is worse", "c0ffee")


def test_two_releases_are_compared_in_settings_data_versions_and_rewrites(params):
    retrain("good")
    retrain("gr\x1b[2Jeat", learnt=(2, 3, 4), rate=2, torch="2.1")
    assert CliRunner().invoke(app, ["diff", "1", "2"]).output.splitlines() == [
        r"data_hash: data-good -> data-gr\x1b[2Jeat",
        "packages.torch: 2.0 -> 2.1",
        "training.rate: 1 -> 2",
        "Release 2 learnt from 2 new sentences, and lacks 1 of release 1's.",
        "Of the 2 test cases that both rewrote, 1 differ.",
        "",
        "Bad. (to positive)",
        "- good",
        r"+ gr\x1b[2Jeat",
    ]
    with pytest.raises(RestyleError, match="release 7 is not on disk; kept: 1, 2"):
        changes_between(Releases(), 1, 7)


def test_a_retrains_report_lies_beside_its_release_and_ends_with_it(params):
    retrain("good")
    event = retrain("<b>great", rate=2, reporter=lambda folder, events: build(params, (), folder, events))
    assert event.report == "reports/0002" and not layout.REPORTS.exists()
    latest = Releases().latest_report
    with (latest / "tables/releases.csv").open() as table:
        assert [row["release"] for row in csv.DictReader(table)] == ["1", "2"]
    page = (latest / "index.html").read_text()
    assert "From release 1 to release 2" in page and "training.rate" in page and "<b>great" not in page
    assert (latest / "charts/releases.svg").exists()


def test_a_report_that_fails_leaves_the_live_model_alone(params):
    retrain("good")
    with pytest.raises(ZeroDivisionError):
        retrain("great", reporter=lambda folder, events: 1 / 0)
    releases = Releases()
    assert (releases.live(), releases.on_disk(), len(releases.events())) == (1, [1], 1)


def test_reports_are_pruned_with_their_releases(params):
    for word, *reasons in (["good"], ["great"], ["poor", "it is worse"]):
        event = retrain(word, *reasons, reporter=lambda folder, events: folder.mkdir())
    (layout.RELEASES / "reports/refused-20200101-000000").mkdir()
    Releases().prune(1)
    kept = {f"reports/{path.name}" for path in (layout.RELEASES / "reports").iterdir()}
    assert kept == {"reports/0002", event.report, "reports/latest"}
    assert Releases().latest_report.resolve() == (layout.RELEASES / event.report).resolve()


@pytest.mark.parametrize("file", ["lineage/record.json", "outputs.parquet"])
def test_damage_to_a_releases_lineage_or_rewrites_is_noticed(params, file):
    retrain("good")
    assert Releases().damage_of(1) is None
    change_a_byte(Releases().folder(1) / file)
    assert f"{file} is damaged" in Releases().damage_of(1)


@pytest.mark.parametrize("stored", ["format-1", "format-2"])
def test_an_old_release_shows_what_is_known_of_it(params, stored):
    shutil.copytree(ROOT / "tests/compatibility" / stored / "releases", layout.RELEASES, symlinks=True)
    retrain("good")
    old, new = Artifacts(params).query("releases")
    assert (old["joint"] > 50, old["commit"], new["changed"]) == (True, None, "not known")
    changes = changes_between(Releases(), 1, 2)
    assert ("training.rate", "(none)", "1") in changes.values
    assert "Only one of them recorded these: commit, packages." in changes.summary
    assert "Their rewrites cannot be compared" in changes.summary[-1]


def test_the_report_gives_the_versions_that_the_stages_recorded(params):
    for stage, torch in (("train-pto", "1.2"), ("transfer-pto", "1.3")):
        environment = {"python": "3.0", "packages": {"torch": torch}, "pretrained": {"a/bert": "f00d"}}
        write_json(layout.COSTS / f"{stage}.json", {"cpu_seconds": 1, "environment": environment})
    details = Provenance(params).details(Artifacts(params).environments)
    assert details["Versions"] == "Python 3.0, torch 1.2 or 1.3; not recorded for some stages"
    assert details["Revision of a/bert"] == "f00d"
