import shutil
import subprocess
from pathlib import Path

import pytest
from fake_model import write_fake_model
from made_up_workspace import made_up_cases, set_scores, write_workspace
from releasing import offer

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.parquet import write_table
from restyle.flows.results import is_behind_releases
from restyle.flows.retrain import Live, nothing_new
from restyle.metrics.facts import LANGUAGE, NGRAM
from restyle.metrics.sample import sampled_cases
from restyle.metrics.verdicts import Verdict, store_verdicts
from restyle.releases.candidate import describe_candidate
from restyle.releases.records import GateVerdict
from restyle.releases.seen import SEEN
from restyle.releases.store import Releases
from restyle.rewriting.folder import read_manifest
from restyle.sharing.card import model_card
from restyle.sharing.origin import origin_of
from restyle.tasks.report.answer import Answer
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance, stamp
from restyle.tasks.report.ruling import ruling_on
from restyle.tasks.report.summary import PAGE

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
    return Answer(params, contents, artifacts, provenance), contents


def failing(count):
    """Outputs of which the first are empty."""
    return [""] * count + [f"{source} so" for source in SOURCES[count:]]


def test_a_lead_within_noise_is_called_so_and_a_faster_rival_is_named():
    answer, _ = report(systems=TWO, outputs={"pto": failing(1)}, speeds={"pto": 0.5, "tsst": 20})
    assert answer.sentence() == "Ship `pto`: it passes the release gate."
    assert answer.estimate().startswith("A reader would accept about 88% of `pto`'s rewrites (95% interval 7")
    details = answer.details()
    assert details["Lead"] == "A paired test cannot tell it from tsst."
    assert details["Speed"] == "2.0 seconds a sentence. tsst is 40 times as fast, and not clearly worse."
    assert (
        details["Its own check"] == "It calls 10% of its rewrites failed. Of the rest, 97% would be accepted."
    )
    assert details["Directions"] == "From 80% for positive → negative to 95% for negative → positive."
    assert "The test set is small (40), so every figure and test here is rough." in answer.warnings()


def test_outputs_without_a_model_and_a_system_that_cheats_are_not_recommended():
    answer, _ = report(
        systems=TWO,
        external={"theirs": {"kind": "published"}, "copy": {"kind": "copy"}},
        outputs={"pto": SOURCES, "tsst": failing(18), "copy": SOURCES},
    )
    assert answer.system == "tsst"
    assert answer.sentence().endswith("`theirs`, which has no model here, scores 25.0 points higher.")
    assert answer.estimate().endswith("That is under half of the rewrites, so have a person check each one.")
    assert answer.details()["Made elsewhere"].endswith("scores 70.0%: 25.0 points ahead of it.")
    assert "pto only copies its input." in answer.warnings()


def test_outside_english_the_first_warning_is_that_the_figure_overstates():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems=TWO)
    assert not any("overstates" in warning for warning in read(params)[0].warnings())
    write_json(layout.JUDGES / NGRAM / LANGUAGE, "zh")
    assert next(read(params)[0].warnings()).startswith("No judge here sees a fault of grammar")


def test_when_nothing_is_acceptable_nothing_is_recommended():
    answer, _ = report(systems=TWO, outputs=dict.fromkeys(TWO, failing(40)))
    assert answer.sentence().startswith("Do not ship")


def test_systems_are_set_against_their_teacher_and_a_cascade_against_its_thresholds():
    systems = {name: {"method": name} for name in ("prompted", "cascade", "recast")}
    _, contents = report(systems=systems, speeds={"prompted": 0.5, "cascade": 1, "recast": 10})
    worth = [(row["system"], row["given_up"], row["faster"]) for row in contents.worth.rows]
    assert worth == [("prompted", 0, 1), ("cascade", 10, 2), ("recast", 20, 20)]
    curve = {
        row["pass_below"]: (row["passed_on"], row["acceptable"], row["seconds"])
        for row in contents.cascades.rows
    }
    assert [curve[0], curve[0.5], curve[1]] == [
        pytest.approx(expected) for expected in [(0, 70, 0.1), (30, 90, 0.7), (100, 90, 2.1)]
    ]


def test_a_student_is_set_beside_its_teacher_on_the_teachers_sample():
    systems = {"recast": {"method": "recast"}, "prompted": {"method": "prompted", "test_rows": 10}}
    params = write_workspace(
        Path.cwd(), CASES, report=FEW, systems=systems, speeds={"prompted": 0.5, "recast": 10}
    )
    sample = list(sampled_cases(10))
    set_scores("prompted", acceptable=lambda case: 1.0)
    set_scores("recast", acceptable=lambda case: float(case not in sample[:4]))
    answer, contents = read(params)
    assert answer.sentence() == "Ship `recast`: it passes the release gate."
    assert "about 90%" in answer.estimate()
    assert answer.grounds()["Its teacher"] == (
        "On the same 10 rows, `prompted` has 100% at 2.0 seconds a sentence, "
        "and `recast` 60% at 10 sentences a second."
    )
    teacher = contents.leaderboard.rows[0]
    assert (teacher["remarks"], teacher["acceptable"]["is_best"]) == ("on 10 of the test rows", False)
    views = Artifacts(params).database
    joined = (
        "SELECT case_id FROM outputs JOIN cases USING (case_id, source) WHERE system = 'prompted' ORDER BY 1"
    )
    assert [row for (row,) in views.sql(joined).fetchall()] == sample


def test_a_model_that_ties_with_a_copy_is_not_offered():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems={"pto": {"method": "pto"}})
    set_scores("pto", acceptable=lambda case: 0.6, source_acceptable=lambda case: 0.6)
    answer, _ = read(params)
    assert answer.sentence() == "Do not ship `pto`."
    assert "does not clearly beat a copy of the input" in answer.grounds()["The gate"]
    assert "Next" not in answer.grounds() and "The release gate refuses pto." in answer.warnings()


def test_the_answer_is_of_the_system_that_would_be_released():
    answer, _ = report(systems=TWO, outputs={"tsst": failing(10)}, release={"system": "tsst"})
    assert answer.sentence() == "Ship `tsst`: it passes the release gate. `pto` scores 30.0 points higher."


def test_the_answer_follows_the_gates_record_and_waits_for_it():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems=TWO, release={"system": "pto"})
    write_fake_model(layout.MODELS / "pto", {"bad": "good"})
    write_table(Path("seen"), SEEN, {"hash": [1]})
    releases = Releases()
    offer(releases, "fine")
    assert read(params)[0].sentence() == "Do not ship `pto` yet: the gate has more to test."

    def gate(*reasons):
        verdict = GateVerdict(reasons=list(reasons), rows=40, judge_accuracy=97)
        releases.decide(describe_candidate(params, first=False), verdict, against=1, seen=Path("seen"))
        return read(params)[0]

    assert (
        gate("the candidate is worse").grounds()["The gate"] == "It is refused, since the candidate is worse."
    )
    store_verdicts([verdict_on(CASES[0], accepted=True)])  # which opens the question again
    assert "yet" in read(params)[0].sentence()
    assert gate().sentence() == "Ship `pto`: it is release 2, which is live."

    store_verdicts(verdict_on(case, accepted=False, model_labelled=True) for case in CASES)
    answer = read(params)[0]
    assert answer.sentence().startswith("Do not ship `pto`, though it is release 2.")
    assert "about 2% of `pto`'s rewrites, by model-labelled verdicts" in answer.estimate()
    assert answer.grounds()["It rests on"].endswith("1 by people and 39 model-labelled.")
    reasons = answer.grounds()["The gate"].partition("but ")[2]
    assert nothing_new(params, releases.events()[-1], Live(2, None)).endswith(f"passed then, but {reasons}")


def test_a_page_falls_behind_a_rollback(released):
    offer(releases := released[1], "good")
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.touch()
    assert not is_behind_releases()
    releases.roll_back(None)
    assert is_behind_releases()


@pytest.fixture
def released():
    """The settings and the releases of a workspace in which an earlier model is live."""
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems=TWO, release={"system": "pto"})
    write_fake_model(layout.MODELS / "pto", {"bad": "good"})
    write_table(Path("seen"), SEEN, {"hash": [1]})
    offer(releases := Releases(), "fine")
    return params, releases


def ruling(params):
    return ruling_on(params, Artifacts(params), "pto")


def test_the_answer_agrees_with_a_release_for_honesty(released):
    params, releases = released
    store_verdicts(verdict_on(case, accepted=False) for case in CASES)
    assert ruling(params).why.startswith("It can pass only by being more honest than release 1")
    verdict = GateVerdict(reasons=[], rows=40, judge_accuracy=97, for_honesty=True)
    releases.decide(describe_candidate(params, first=False), verdict, against=1, seen=Path("seen"))
    assert ruling(params).sentence.startswith("Ship `pto` only in place of release 1")


def test_the_answer_knows_of_refused_data_and_of_a_deleted_link(released):
    params, releases = released
    releases.refuse_data(["the data has lost rows"], read_json(layout.SUMMARY)["data_hash"])
    assert ruling(params).why == "It is refused, since the data has lost rows."
    releases.link.unlink()
    assert ruling(params).sentence == "Ship `pto`: it passes the release gate."


def test_a_verdict_is_not_set_against_what_other_judges_made_of_its_rewrite(released):
    params, _ = released
    store_verdicts(verdict_on(case, accepted=False) for case in CASES[:10])
    ruling(params)
    set_scores("pto", acceptable=lambda case: 0.2)
    other = params.evaluation.model_copy(update={"fluency_model": "another"})
    found = ruling(params := params.model_copy(update={"evaluation": other})).verdict.candidate
    shutil.rmtree(layout.STATE)
    assert found == ruling(params).verdict.candidate


def test_a_model_card_has_the_reports_estimate(released):
    params, _ = released
    store_verdicts(verdict_on(case, accepted=False, model_labelled=True) for case in CASES[:12])
    model = (layout.MODELS / "pto").resolve()
    card = model_card(read_manifest(model), origin_of(model, lambda name: ()), "en")
    assert f"as estimated | {ruling(params).verdict.candidate['acceptable']:.1f} |" in card
    assert "verdicts on 12 rewrites, of which 12 are model-labelled." in card


def verdict_on(case, **facts):
    attempt = case["source"].replace(".", "way0 edit1 .")
    return Verdict(case["source"], attempt, case["target"], rater="ann", split="test", **facts)


def test_scores_from_before_usable_are_answered_by_the_joint_score():
    params = write_workspace(Path.cwd(), CASES, report=FEW, systems={"pto": {"method": "pto"}})
    set_scores("pto", usable=lambda case: None, acceptable=lambda case: None)
    answer, _ = read(params)
    assert answer.sentence().endswith("cannot say what to ship: run `restyle run`.")
    assert answer.estimate() == "Of the rewrites by `pto`, 90% pass the joint score."
    assert answer.details()["Its own check"].endswith("Of the rest, 100% pass the joint score.")


def git(*arguments):
    settings = "-c", "user.name=tester", "-c", "user.email=tester@localhost", "-c", "commit.gpgsign=false"
    return subprocess.run(["git", *settings, *arguments], check=True, capture_output=True, text=True).stdout


def test_the_commit_is_the_workspaces_and_says_when_its_files_have_changed(monkeypatch):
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
    monkeypatch.setenv("GIT_DIR", "../.git")  # as a hook has it from another folder
    assert stamp()["Commit"] == f"{commit}, with changes"


def test_an_added_model_that_may_have_learnt_the_test_sentences_is_named():
    counts = {"leaky": 12, "clean": 0, "unknown": None}
    external = {name: {"kind": "added", "model": "sha256-0", "seen": seen} for name, seen in counts.items()}
    answer, _ = report(systems=TWO, external=external | {"lines": {"kind": "added"}})
    assert [warning for warning in answer.warnings() if "learnt from" in warning] == [
        "leaky has learnt from 12 of the test sentences, so it may score high.",
        "It is not known whether unknown has learnt from the test sentences.",
    ]
