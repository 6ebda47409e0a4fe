import subprocess
from pathlib import Path

import pytest
from made_up_workspace import made_up_cases, write_workspace

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.scores import SCORES
from restyle.metrics.facts import LANGUAGE, NGRAM
from restyle.tasks.report.answer import Answer
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance, stamp

CASES = made_up_cases(40)
SOURCES = [case["source"] for case in CASES]
TWO = {"pto": {"method": "pto"}, "tsst": {"method": "tsst"}}
FEW = {"title": "Few resamples", "resamples": 200, "explorer_sentences": 10}


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(**settings):
    return read(write_workspace(Path.cwd(), CASES, report=FEW, **settings))


def read(params):
    artifacts, provenance = Artifacts(params), Provenance(params)
    contents = Contents(artifacts, provenance)
    return Answer(contents, artifacts, provenance), contents


def failing(count):
    """Outputs of which the first are empty."""
    return [""] * count + [f"{source} so" for source in SOURCES[count:]]


def test_a_lead_within_noise_is_called_so_and_a_faster_rival_is_named():
    answer, _ = report(systems=TWO, outputs={"pto": failing(1)}, speeds={"pto": 0.5, "tsst": 20})
    assert answer.sentence() == (
        "Use `pto`: 88% of its rewrites are usable, "
        "though its lead of 7.5 points over `tsst` is within noise."
    )
    details = answer.details()
    assert details["Lead"] == "A paired test cannot tell it from tsst."
    assert details["Speed"] == "2.0 seconds a sentence. tsst is 40 times as fast, and not clearly worse."
    assert details["Its own check"] == "It calls 10% of its rewrites failed. Of the rest, 97% are usable."
    assert details["Directions"] == "From 80% for positive → negative to 95% for negative → positive."
    assert "The test set is small (40), so every figure and test here is rough." in answer.warnings()


def test_outputs_without_a_model_and_a_system_that_cheats_are_not_recommended():
    answer, _ = report(
        systems=TWO,
        external={"theirs": {"kind": "published"}, "copy": {"kind": "copy"}},
        outputs={"pto": SOURCES, "tsst": failing(18), "copy": SOURCES},
    )
    assert answer.sentence().startswith(
        "`tsst` does best, but only 45% of its rewrites are usable; it has no"
    )
    assert answer.details()["Made elsewhere"].endswith("scores 70.0%: 25.0 points ahead of it.")
    assert {
        "pto only copies its input.",
        "tsst is not clearly better than leaving the text as it is.",
    } <= set(answer.warnings())


def test_outside_english_the_first_warning_is_that_the_figure_overstates():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems=TWO)
    assert not any("overstates" in warning for warning in read(params)[0].warnings())
    write_json(layout.JUDGES / NGRAM / LANGUAGE, "zh")
    assert next(read(params)[0].warnings()).startswith("Usable overstates")


def test_when_nothing_is_usable_nothing_is_recommended():
    answer, _ = report(systems=TWO, outputs=dict.fromkeys(TWO, failing(40)))
    assert answer.sentence().startswith("No system here is fit to use")


def test_systems_are_set_against_their_teacher_and_a_cascade_against_its_thresholds():
    systems = {name: {"method": name} for name in ("prompted", "cascade", "recast")}
    _, contents = report(systems=systems, speeds={"prompted": 0.5, "cascade": 1, "recast": 10})
    worth = [(row["system"], row["given_up"], row["faster"]) for row in contents.worth.rows]
    assert worth == [("prompted", 0, 1), ("cascade", 10, 2), ("recast", 20, 20)]
    curve = {
        row["pass_below"]: (row["passed_on"], row["usable"], row["seconds"]) for row in contents.cascades.rows
    }
    assert [curve[0], curve[0.5], curve[1]] == [
        pytest.approx(expected) for expected in [(0, 70, 0.1), (30, 90, 0.7), (100, 90, 2.1)]
    ]


def test_scores_from_before_usable_are_answered_by_the_joint_score():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems={"pto": {"method": "pto"}})
    path = layout.SCORES / "pto.parquet"
    write_table(path, SCORES, [row | {"usable": None} for row in read_table(path, SCORES).to_pylist()])
    answer, _ = read(params)
    assert answer.sentence().startswith("Use `pto`: 90% of its rewrites pass the joint score")
    assert answer.details()["Its own check"].endswith("Of the rest, 100% pass the joint score.")


def git(*arguments):
    settings = "-c", "user.name=tester", "-c", "user.email=tester@localhost", "-c", "commit.gpgsign=false"
    return subprocess.run(["git", *settings, *arguments], check=True, capture_output=True, text=True).stdout


def test_the_commit_is_the_workspaces_and_says_when_its_files_have_changed():
    for name in ("params.yaml", "dvc.lock"):
        Path(name).write_text("old")
    git("init")
    git("commit", "--allow-empty", "--message", "Without the workspace")
    assert stamp()["Commit"] == "none"

    git("add", ".")
    git("commit", "--message", "With it")
    commit = git("rev-parse", "--short", "HEAD").strip()
    Path("dvc.lock").write_text("new")
    assert stamp()["Commit"] == commit
    Path("params.yaml").write_text("new")
    assert stamp()["Commit"] == f"{commit}, with changes"


def test_an_added_model_that_may_have_learnt_the_test_sentences_is_named():
    counts = {"leaky": 12, "clean": 0, "unknown": None}
    external = {name: {"kind": "added", "model": "sha256-0", "seen": seen} for name, seen in counts.items()}
    answer, _ = report(systems=TWO, external=external | {"lines": {"kind": "added"}})
    assert [warning for warning in answer.warnings() if "learnt from" in warning] == [
        "leaky has learnt from 12 of the test sentences, so it may score high.",
        "It is not known whether unknown has learnt from the test sentences.",
    ]
