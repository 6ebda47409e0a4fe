import shutil
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pyarrow as pa
import pytest
from fake_model import OPPOSITES, TableRewriter, editing, write_fake_model
from made_up_workspace import made_up_cases, set_scores, write_workspace
from operating import ROOT

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES, SENTENCES, STYLES, Case, read_cases
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import load_params
from restyle.config.release import Example
from restyle.metrics.calibration import Calibration, Calibrations
from restyle.metrics.recalibration import Readers, items_in
from restyle.metrics.verdicts import Verdict, store_verdicts
from restyle.releases.decision import (
    Scored,
    against_live,
    decide,
    excuse_if_more_honest,
    no_better_than_a_copy,
)
from restyle.releases.gate import failed_examples, held_out_cases, run_gate, stable_cases
from restyle.releases.records import GATE_CASES, GateVerdict
from restyle.releases.seen import record_seen
from restyle.releases.store import SEEN
from restyle.rewriting.folder import MANIFEST, read_manifest
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.ruling import ruling_on
from restyle.text.tokens import words

LIVE = Path("live")


@pytest.fixture(scope="module")
def gate():
    return load_params(ROOT / "params.yaml").release.gate


def passing(scores, passes, column="acceptable", chances=(0.0, 1.0)):
    values = pa.array([chances[bool(passes(row))] for row in range(len(scores))])
    return scores.set_column(scores.schema.get_field_index(column), column, values)


@pytest.fixture
def scores(tmp_path):
    """Of 100 cases. The even ones go to positive."""
    write_workspace(tmp_path, made_up_cases(100), systems={"graft": {"method": "graft"}})
    return read_table(tmp_path / layout.SCORES / "graft.parquet", SCORES)


def compared(gate, new, old):
    verdict = GateVerdict(reasons=[], rows=0, judge_accuracy=99)
    against_live(gate, Readers(), verdict, new, old)
    return verdict


def test_only_a_clearly_worse_candidate_is_refused(gate, scores):
    live = passing(scores, lambda row: row < 70)
    for count in (90, 70, 68):
        verdict = compared(gate, passing(scores, count.__gt__), live)
        assert (verdict.reasons, verdict.notes) == ([], [])
    (reason,) = compared(gate, passing(scores, lambda row: row < 50), live).reasons
    assert reason.startswith("the candidate is worse: its acceptable share is 20.0 points below")


def test_a_fall_that_is_sure_but_slight_is_no_reason(gate, scores):
    live, slight, plain = (passing(scores, bool, chances=(chance, chance)) for chance in (0.7, 0.69, 0.6))
    assert [len(compared(gate, new, live).reasons) for new in (slight, plain)] == [0, 1]


def test_a_strict_significance_does_not_let_a_far_worse_candidate_in(gate, scores):
    strict = gate.model_copy(update={"significance": 1e-6})
    (reason,) = compared(strict, passing(scores, lambda row: row < 10), passing(scores, bool)).reasons
    assert reason.startswith("the candidate is worse: ")


def test_a_gain_one_way_does_not_excuse_a_fall_the_other_way(gate, scores):
    live, new = passing(scores, lambda row: row < 50), passing(scores, lambda row: row % 2 or row < 20)
    verdict = compared(gate, new, live)
    assert verdict.candidate["acceptable"] > verdict.live["acceptable"]
    (reason,) = verdict.reasons
    assert reason.startswith("the candidate is worse from negative to positive: its acceptable share is 30.0")


def test_it_says_when_the_rows_are_too_few_to_tell(gate, scores):
    live, new = (passing(scores[:30], passes) for passes in (lambda row: row < 20, lambda row: row > 11))
    verdict = compared(gate, new, live)
    assert verdict.reasons == []
    assert verdict.notes[0].startswith("30 rows and no verdicts are too few to tell whether it is worse")


def test_a_candidate_must_beat_a_copy_beyond_chance(gate, scores):
    scores = passing(scores, lambda row: row < 10, "source_acceptable")
    tested = [Scored(passing(scores, count.__gt__), ["changed"] * 100) for count in (0, 10, 13, 30)]
    found = [no_better_than_a_copy(gate, Readers(), each) for each in tested]
    assert list(map(len, found)) == [1, 1, 1, 0]
    assert ["too few to tell" in reason for (reason,) in found[:3]] == [False, False, True]
    strict = gate.model_copy(update={"significance": 1e-6})  # which no p of a thousand resamples is under
    assert no_better_than_a_copy(strict, Readers(), tested[-1]) == []


def test_good_attempts_do_not_excuse_a_candidate_that_calls_them_all_failed(gate, scores):
    assert no_better_than_a_copy(gate, Readers(), Scored(scores, ["changed"] * 100)) == []
    assert len(no_better_than_a_copy(gate, Readers(), Scored(scores, ["failed"] * 100))) == 1


@pytest.mark.parametrize(
    ("good", "good_when_live", "live_status", "verdicts", "is_released"),
    [
        (30, 30, "changed", 10, True),
        (0, 0, "changed", 10, True),
        (70, 70, "changed", 10, False),  # the live model is right to vouch
        (30, 30, "failed", 10, False),  # it is as honest
        (30, 30, "changed", 9, False),
        (5, 30, "changed", 10, False),
    ],
)
def test_a_model_that_admits_its_failures_replaces_one_that_hides_them(
    gate, scores, good, good_when_live, live_status, verdicts, is_released
):
    new = Scored(passing(scores, good.__gt__), ["failed"] * 100)
    old = Scored(passing(scores, good_when_live.__gt__), [live_status] * 100)
    reasons = no_better_than_a_copy(gate, Readers(), new)
    verdict = GateVerdict(reasons=reasons, rows=0, judge_accuracy=99, verdicts=verdicts)
    against_live(gate, Readers(), verdict, new.scores, old.scores)
    excuse_if_more_honest(Readers(), verdict, new, old)
    assert (not verdict.reasons, verdict.for_honesty) == (is_released, is_released)
    assert not is_released or f"its status is right on {100 - good}% of the rows" in verdict.notes[0]


def test_the_gate_reads_both_models_statuses(tmp_path, monkeypatch):
    """Readers reject every rewrite. The candidate calls a tenth failed, and the live model none."""
    monkeypatch.chdir(tmp_path)
    systems = {"systems": {"pto": {"method": "pto"}}, "release": {"system": "pto"}}
    params = write_workspace(tmp_path, made_up_cases(40), **systems)
    set_scores("pto", acceptable=lambda case: 0.5)
    tested = Scored.stored("pto")
    items = items_in(tested.scores, "attempt")
    store_verdicts(Verdict(source, output, target, False, "ann", "test") for source, target, output in items)
    for folder in (layout.MODELS / "pto", LIVE):
        write_fake_model(folder)
    write_table(layout.STYLES, STYLES, [{"style": "negative"}, {"style": "positive"}])
    record_seen([], LIVE / SEEN)
    monkeypatch.setattr("restyle.releases.gate.Judges", Mock())
    monkeypatch.setattr(
        "restyle.releases.gate._scored", lambda *_: tested._replace(statuses=["changed"] * 40)
    )
    assert len(run_gate(params, LIVE / SEEN, None)[0].reasons) == 1
    verdict, _ = run_gate(params, LIVE / SEEN, LIVE)
    assert (verdict.reasons, verdict.for_honesty) == ([], True)


def test_a_weak_style_judge_is_a_reason_only_where_it_is_all_there_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    params = write_workspace(
        tmp_path, made_up_cases(40), judge_accuracy=51, systems={"pto": {"method": "pto"}}
    )
    tested, labelled = Scored.stored("pto"), Calibrations.read()
    paired = Calibrations(targets={"positive": Calibration(learnt_from="pairs")})
    items = items_in(tested.scores, "attempt")[:20]
    verdicts = [Verdict(source, output, target, True, "ann", "test") for source, target, output in items]
    (reason,) = decide(params, labelled, Readers(), tested).reasons
    assert reason.startswith("the judge is weak: it gets 51.0%")
    assert decide(params, paired, Readers(), tested).reasons == []
    assert decide(params, labelled, Readers(verdicts, dict.fromkeys(items, 0.5)), tested).reasons == []
    (reason,) = decide(params, paired, Readers(), tested.of(np.arange(3))).reasons
    assert reason.startswith("only 3 test rows were never trained on, which is too few to tell")


def test_the_gates_rows_stay_the_same_as_the_data_grows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("restyle.releases.gate.MOST_TEST_CASES", 8)
    write_table(layout.STYLES, STYLES, [{"style": "a"}, {"style": "b"}])
    write_table(
        earlier := tmp_path / "earlier", CASES, [Case(source, "a", "b")._asdict() for source in "pqr"]
    )

    def rows(today):
        write_table(layout.TEST_CASES, CASES, [Case(source, "a", "b")._asdict() for source in today])
        return "".join(case.source for case in stable_cases(read_cases(), earlier))

    assert rows("spqr") == "pqrs"
    assert rows("stuq") == "pqrs"  # the test set is full, and has pushed two out
    assert rows("sq") == "qs"  # it is not, so they were deleted


def test_the_users_examples_must_come_out_right():
    examples = [
        {"text": "The soup was awful.", "to": "Positive", "has": ["SOUP", "great"], "lacks": "awful"},
        {"text": "The soup was dire.", "to": "positive", "lacks": ["dire"]},
        {"text": "Table 4 was awful.", "to": "positive", "has": [4, "superb"]},
        {"text": "Hello.", "to": "civil", "has": "Hello"},
    ]
    assert failed_examples(editing(TableRewriter(OPPOSITES)), [Example(**fields) for fields in examples]) == [
        "example 2 of release.gate.examples fails: its rewrite has 'dire'",
        "example 3 of release.gate.examples fails: its rewrite lacks 'superb'",
        "example 4 of release.gate.examples fails: the model has no style 'civil'; "
        "it has 'negative', 'positive'",
    ]
    with pytest.raises(ValueError, match="give `has`, `lacks` or both"):
        Example(text="Hello.", to="civil")


@pytest.fixture
def params(sample_workspace, tmp_path, monkeypatch):
    """The sample's, in a folder of links to its data, with a copy of its graft as the live release."""
    monkeypatch.chdir(tmp_path)
    layout.DATA.symlink_to(sample_workspace / layout.DATA)
    record_seen([layout.TRAIN], shutil.copytree(layout.MODELS / "graft", LIVE) / SEEN)
    return load_params(sample_workspace / layout.PARAMS)


def test_a_model_ties_with_itself_in_any_letter_case_and_on_rows_that_left_the_test_set(params, monkeypatch):
    manifest = replace(read_manifest(LIVE), styles=["Negative", "POSITIVE"], targets=["POSITIVE"])
    write_json(LIVE / MANIFEST, {"format": 2, **asdict(manifest), "checksum": manifest.checksum})
    left = Case("The soup at lunch today was really quite awful.", "negative", "positive", [])
    write_table(LIVE / GATE_CASES, CASES, [left._asdict()])
    monkeypatch.setattr("restyle.releases.gate.MOST_TEST_CASES", 2)
    verdict, cases = run_gate(params, LIVE / SEEN, LIVE)
    assert verdict.reasons == [] and verdict.rows >= 30 and cases[0] == left
    assert verdict.live["acceptable"] == pytest.approx(verdict.candidate["acceptable"], abs=0.5)
    assert verdict.candidate["acceptable_low"] > verdict.copied


def test_a_first_release_has_the_reports_figure_and_a_copy_is_refused(params):
    verdict, _ = run_gate(params, LIVE / SEEN, None)
    ruling = ruling_on(params, artifacts := Artifacts(params), "graft")
    assert (verdict.reasons, verdict.candidate) == (ruling.verdict.reasons, ruling.verdict.candidate)
    assert ruling.sentence == "Ship `graft`: it passes the release gate."
    reasons = decide(params, artifacts.calibrations, Readers(), Scored.stored("copy")).reasons
    assert reasons[0] == "the candidate only copies its input"


def test_rows_that_either_model_learnt_from_are_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for model, text in {"live": "The soup was COLD.", "candidate": "Nice bread!"}.items():
        write_table(layout.TRAIN, SENTENCES, [{"text": text, "words": words(text), "style": "a"}])
        record_seen([layout.TRAIN], tmp_path / model)
    sources = ["the soup was cold .", "We came late. Nice bread!", "The soup was hot."]
    cases = [*(Case(source, "a", "b") for source in sources), Case("Unknown to the live model.", "a", "c")]
    kept = held_out_cases(cases, ["A", "b"], [tmp_path / "live", tmp_path / "candidate"])
    assert [case.source for case in kept] == ["The soup was hot."]
