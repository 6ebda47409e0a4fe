import shutil
from dataclasses import asdict, replace

import pyarrow as pa
import pytest
from fake_model import OPPOSITES, TableRewriter, editing
from made_up_workspace import made_up_cases, write_workspace
from operating import ROOT
from small_judges import small_judges

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES, SENTENCES
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import checked, load_params, read_params
from restyle.config.presets import merged, nested
from restyle.config.release import Example
from restyle.releases.gate import (
    compare,
    failed_examples,
    held_out_cases,
    no_better_than_a_copy,
    reasons_not_to_compare,
    run_gate,
)
from restyle.releases.seen import record_seen
from restyle.releases.store import SEEN
from restyle.rewriting.folder import MANIFEST, read_manifest
from restyle.text.tokens import words


@pytest.fixture(scope="module")
def gate():
    return load_params(ROOT / "params.yaml").release.gate


def passing(scores, passes):
    usable = pa.array([bool(passes(row)) for row in range(len(scores))])
    return scores.set_column(scores.schema.get_field_index("usable"), "usable", usable)


@pytest.fixture
def scores(tmp_path):
    """Of 100 cases. The even ones go to positive."""
    write_workspace(tmp_path, made_up_cases(100), systems={"graft": {"method": "graft"}})
    return read_table(tmp_path / layout.SCORES / "graft.parquet", SCORES)


def test_only_a_clearly_worse_candidate_is_refused(gate, scores):
    live = passing(scores, lambda row: row < 70)
    for count in (90, 70, 68):
        assert compare(gate, 99, passing(scores, count.__gt__), live).reasons == []
    (reason,) = compare(gate, 99, passing(scores, lambda row: row < 50), live).reasons
    assert reason.startswith("the candidate is worse: `usable` is 20.0 points below")


def test_a_gain_one_way_does_not_excuse_a_fall_the_other_way(gate, scores):
    live, new = passing(scores, lambda row: row < 50), passing(scores, lambda row: row % 2 or row < 20)
    verdict = compare(gate, 99, new, live)
    assert verdict.candidate["usable"] > verdict.live["usable"]
    (reason,) = verdict.reasons
    assert reason.startswith("the candidate is worse from negative to positive: `usable` is 30.0 points")


def test_good_attempts_do_not_excuse_a_candidate_that_leaves_everything_alone(gate, scores):
    live = attempted = passing(scores, lambda row: row < 70)
    restrained = passing(scores, lambda row: row < 50)
    verdict = compare(gate, 99, restrained, live, attempted)
    assert (verdict.reasons, verdict.candidate["usable"], verdict.live["usable"]) == ([], 70, 70)
    idle = restrained.set_column(scores.schema.get_field_index("copied"), "copied", pa.array([True] * 100))
    assert compare(gate, 99, idle, live, attempted).reasons == ["the candidate only copies its input"]


def test_a_first_release_must_beat_a_copy_beyond_chance(gate, scores):
    copies = passing(scores, lambda row: row < 10)
    found = [no_better_than_a_copy(gate, passing(scores, count.__gt__), copies) for count in (0, 10, 12, 30)]
    assert list(map(len, found)) == [1, 1, 1, 0]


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
def params(sample_workspace, tmp_path_factory, monkeypatch):
    """The sample's, with quick judges. Its workspace is the current folder."""
    monkeypatch.chdir(sample_workspace)
    changes = {tuple(key.split(".")): value for key, value in small_judges(tmp_path_factory).items()}
    return checked(merged(read_params(), nested(changes.items())))


def test_a_model_that_calls_every_rewrite_failed_is_not_released(params, tmp_path):
    model = shutil.copytree(layout.MODELS / "graft", tmp_path / "model")
    record_seen([layout.TRAIN], tmp_path / "seen")
    manifest = replace(read_manifest(model), checking={"min_quality": 1, "leave_alone": True})
    write_json(model / MANIFEST, {"format": 2, **asdict(manifest), "checksum": manifest.checksum})
    live = shutil.copytree(layout.MODELS / "graft", tmp_path / "live")
    shutil.copy(tmp_path / "seen", live / SEEN)
    for against in (None, live):
        (reason,) = run_gate(params, model, tmp_path / "seen", against).reasons
        assert reason.startswith("the candidate does not clearly beat a copy of the input")


def test_styles_are_the_live_models_in_any_letter_case(params, tmp_path):
    model = layout.MODELS / "graft"
    live = shutil.copytree(model, tmp_path / "live")
    record_seen([layout.TRAIN], live / SEEN)
    manifest = replace(read_manifest(live), styles=["Negative", "POSITIVE"], targets=["POSITIVE"])
    write_json(live / MANIFEST, {"format": 2, **asdict(manifest), "checksum": manifest.checksum})
    verdict = run_gate(params, model, live / SEEN, live)
    assert verdict.reasons == [] and verdict.rows >= 30
    assert verdict.live["usable"] == verdict.candidate["usable"] > 0


def test_a_candidate_that_only_copies_is_refused_even_as_the_first(gate, sample_workspace):
    copies = read_table(sample_workspace / layout.SCORES / "copy.parquet", SCORES)
    assert compare(gate, 99, copies, None).reasons == ["the candidate only copies its input"]


def test_a_weak_judge_few_rows_or_a_lost_style_end_the_comparison(gate):
    assert reasons_not_to_compare(gate, gate.min_judge_accuracy, gate.min_rows, [], "") == []
    assert "the judge is weak: it gets 51.0%" in reasons_not_to_compare(gate, 51, 500, [], "")[0]
    assert "only 3 test rows" in reasons_not_to_compare(gate, 99, 3, [], "")[0]
    assert reasons_not_to_compare(gate, 99, 500, ["polite"], "")[0].endswith("the live model offers: polite")


def test_rows_that_either_model_learnt_from_are_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for model, text in {"live": "The soup was COLD.", "candidate": "Nice bread!"}.items():
        write_table(layout.TRAIN, SENTENCES, [{"text": text, "words": words(text), "style": "a"}])
        record_seen([layout.TRAIN], tmp_path / model)
    sources = ["the soup was cold .", "We came late. Nice bread!", "The soup was hot."]
    cases = [{"source": source, "style": "a", "target": "b", "references": []} for source in sources]
    new_style = {"source": "Unknown to the live model.", "style": "a", "target": "c", "references": []}
    write_table(layout.TEST_CASES, CASES, [*cases, new_style])
    kept = held_out_cases(["A", "b"], [tmp_path / "live", tmp_path / "candidate"])
    assert [case.source for case in kept] == ["The soup was hot."]
