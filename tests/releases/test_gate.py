import pyarrow as pa
import pytest
from operating import ROOT

from restyle.releases.gate import compare, held_out_cases, reasons_not_to_compare
from restyle.releases.seen import record_seen
from restyle.storage.parquet import read_table, write_table
from restyle.text.tokens import words
from restyle.workspace import layout
from restyle.workspace.params import load_params
from restyle.workspace.schemas.corpus import CASES, SENTENCES
from restyle.workspace.schemas.scores import SCORES


@pytest.fixture(scope="module")
def gate():
    return load_params(ROOT / "params.yaml").release.gate


def passing(scores, count):
    joint = pa.array([row < count for row in range(len(scores))])
    return scores.set_column(scores.schema.get_field_index("joint"), "joint", joint)


def test_only_a_clearly_worse_candidate_is_refused(gate, sample_workspace):
    scores = read_table(sample_workspace / layout.SCORES / "graft.parquet", SCORES).slice(0, 50)
    live = passing(scores, 35)
    assert [compare(gate, 99, passing(scores, count), live).reasons for count in (45, 35, 34)] == [[], [], []]
    (reason,) = compare(gate, 99, passing(scores, 25), live).reasons
    assert reason.startswith("the candidate is worse: its joint score is 20.0 points below")


def test_a_candidate_that_only_copies_is_refused_even_as_the_first(gate, sample_workspace):
    copies = read_table(sample_workspace / layout.SCORES / "copy.parquet", SCORES)
    assert compare(gate, 99, copies, None).reasons == ["the candidate only copies its input"]


def test_a_weak_judge_few_rows_or_a_lost_style_end_the_comparison(gate):
    assert reasons_not_to_compare(gate, gate.min_judge_accuracy, gate.min_rows, []) == []
    assert "the judge is weak: it gets 51.0%" in reasons_not_to_compare(gate, 51, 500, [])[0]
    assert "only 3 test rows" in reasons_not_to_compare(gate, 99, 3, [])[0]
    assert reasons_not_to_compare(gate, 99, 500, ["polite"])[0].endswith("the live model offers: polite")


def test_rows_that_either_model_learnt_from_are_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for model, text in {"live": "The soup was COLD.", "candidate": "Nice bread!"}.items():
        write_table(layout.TRAIN, SENTENCES, [{"text": text, "words": words(text), "style": "a"}])
        record_seen([layout.TRAIN], tmp_path / model)
    sources = ["the soup was cold .", "We came late. Nice bread!", "The soup was hot."]
    cases = [{"source": source, "style": "a", "target": "b", "references": []} for source in sources]
    new_style = {"source": "Unknown to the live model.", "style": "a", "target": "c", "references": []}
    write_table(layout.TEST_CASES, CASES, [*cases, new_style])
    kept = held_out_cases(["a", "b"], [tmp_path / "live", tmp_path / "candidate"])
    assert [case.source for case in kept] == ["The soup was hot."]
