"""Recast from `init --pairs` to a model folder, through DVC, with a small real model in both roles."""

import csv
import json
import re
import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from operating import RESTYLE, ROOT, built_once, call, change_settings, repro, sample_rows, write_rows
from promises import check_promises, texts

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.pairs import VOUCHED, Pair, read_pairs
from restyle.cli.export import export
from restyle.config.params import load_params
from restyle.corpora.sample import load_sample
from restyle.distillation.pair_filter import PairFilter
from restyle.metrics.cases import attempting_all
from restyle.tasks import index, needs, teacher, transfer
from restyle.tasks import train as train_stage
from restyle.text.fingerprints import fingerprint
from restyle.text.languages import ENGLISH
from restyle.text.tokens import words
from restyle.workspace.upgrading import upgrade

pytestmark = pytest.mark.slow

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SETTINGS = {
    "teacher.model": SMALL,
    "presets.quick.teacher.sentences": 110,
    "presets.quick.checker.budget.steps": 200,
    "presets.quick.checker.vectors": None,
    "systems": {
        "recast": {
            "method": "recast",
            "base": SMALL,
            "general_tokens": 4000,
            "budget": {"steps": 40, "epochs": 9, "batch": 8, "rate": 0.002},
        }
    },
    "variants": {},
    "release.system": "recast",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return built_once(tmp_path_factory, "recast", train) / "work"


def train(folder):
    sides = [{c.style: c.source, c.target: c.references[0]} for c in load_sample().test_cases]
    with (folder / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("negative", "positive"), *((s["negative"], s["positive"]) for s in sides)]
        )
    write_rows(folder / "rows.csv", sample_rows(300))
    call(folder, *RESTYLE, "init", "work", "--pairs", "pairs.csv", "--data", "rows.csv", "--preset", "quick")
    change_settings(folder / "work", SETTINGS)
    upgrade(folder / "work")
    repro(folder / "work", "transfer@recast")


@pytest.fixture(scope="module")
def model(root):
    return restyle.load(root / layout.MODELS / "recast")


def test_it_learns_to_change_the_words_that_the_references_change(root):
    outputs = read_table(root / layout.OUTPUTS / "recast.parquet", OUTPUTS).to_pylist()
    turned, exact = [], []
    for row, case in zip(outputs, read_cases(root / layout.TEST_CASES), strict=True):
        if case.references:
            old, new, wanted = (set(words(text)) for text in (case.source, row["output"], case.references[0]))
            turned.append(new.isdisjoint(old - wanted) and len(new & old & wanted) >= len(old & wanted) - 1)
            exact.append(row["output"] in case.references)
    # Which of the sample's synonyms a reference has is chance, so few can be matched exactly.
    assert sum(turned) >= len(turned) / 2 and sum(exact) >= 2


def test_each_pair_says_where_it_came_from_and_why_and_none_is_held_out(root):
    pairs = read_pairs(root / layout.PAIRS)
    learnt = read_pairs(root / layout.WEIGHTS / "recast/pairs.parquet")
    assert {pair.origin for pair in pairs} == {"user", "teacher"}
    assert learnt == [pair for pair in pairs if pair.kept]
    assert all(pair.reason for pair in pairs + learnt)
    cases = read_cases(root / layout.TEST_CASES) + read_cases(root / layout.DEV_CASES)
    held_out = {fingerprint(text) for case in cases for text in (case.source, *case.references)}
    assert not held_out & {fingerprint(text) for pair in learnt if pair.kept for text in pair[:2]}


def test_a_teachers_answer_is_dropped_for_the_right_reason(root):
    pair_filter = PairFilter(root / layout.CHECKER, root / layout.HELD_OUT, ["negative", "positive"], ENGLISH)
    reasons = {
        "Our staff were friendly at 9.": "passed",
        "Our staff were rude at 9.": "unchanged",
        "Our staff were so rude at 9.": "not in the style",
        "Our staff were friendly at 8.": "with another number or address",
        "Our staff were friendly at 9" + ", and friendly" * 5: "of another length",
    }
    offers = [Pair("Our staff were rude at 9.", text, "negative", "positive", "teacher") for text in reasons]
    assert {pair.output: pair.reason for pair in pair_filter.filtered(offers)} == reasons
    case = next(case for case in read_cases(root / layout.TEST_CASES) if case.references)
    (leak,) = pair_filter.filtered(
        [Pair(case.source, case.references[0], case.style, case.target, "teacher")]
    )
    assert (leak.kept, leak.reason) == (False, "held out")


def test_what_a_style_file_vouches_for_is_kept_unless_it_is_held_out(root):
    pair_filter = PairFilter(root / layout.CHECKER, root / layout.HELD_OUT, ["negative", "positive"], ENGLISH)
    case = next(case for case in read_cases(root / layout.TEST_CASES) if case.references)
    texts = [("Our staff were rude at 9.", text) for text in ("Our staff were rude at 9.", "Rude.")]
    offers = [
        Pair(*sides, case.style, case.target, "teacher", reason=VOUCHED)
        for sides in (*texts, (case.source, case.references[0]))
    ]
    assert pair_filter.filtered(offers) == [*offers[:2], offers[2].dropped("held out")]


def test_a_checker_that_cannot_tell_the_styles_leaves_it_to_the_teachers_doubt(root, tmp_path):
    (shutil.copytree(root / layout.CHECKER, tmp_path / "checker") / "accuracy.json").write_text("0.8")
    pair_filter = PairFilter(tmp_path / "checker", root / layout.HELD_OUT, ["negative", "positive"], ENGLISH)
    offer = Pair("Our staff were rude at 9.", "Our staff were so rude at 9.", "negative", "positive")
    offers = [offer._replace(origin="teacher", doubt=nll) for nll in range(10, 0, -1)]
    *teachers, grafts = pair_filter.filtered([*offers, offer._replace(origin="graft")])
    assert [pair.doubt for pair in teachers if pair.kept] == [7, 6, 5, 4, 3, 2, 1]
    assert grafts.reason == "not in the style"


def test_a_second_run_asks_the_teacher_nothing(root, tmp_path, monkeypatch, capsys):
    for name in (layout.TRAIN.parent, layout.STATE):
        shutil.copytree(root / name, tmp_path / name, symlinks=True)
    shutil.copy(root / layout.PROMPTS, tmp_path / layout.PROMPTS)
    monkeypatch.chdir(tmp_path)
    teacher.run(load_params(root / layout.PARAMS))
    assert "and 0 are to be asked" in capsys.readouterr().out
    assert read_pairs(layout.TEACHERS_OFFERS) == read_pairs(root / layout.TEACHERS_OFFERS) != []


def test_the_folder_works_alone_and_offline_and_gives_pairs_as_evidence(root, tmp_path):
    shutil.copytree(root / layout.MODELS / "recast", tmp_path / "model")
    program = """
import json, restyle
text = "Hi {name}!  The STAFF were rude at Zanzibar Grill, see https://example.com/a?b=1"
print(json.dumps(restyle.load("model").transfer(text, "positive").to_dict()))
"""
    nothing = {
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_CACHE": str(tmp_path / "empty"),
        "HF_HUB_OFFLINE": "1",
    }
    found = json.loads(call(tmp_path, sys.executable, "-c", program, env=nothing))
    (edit,) = found["edits"]
    assert edit["old"] == "rude"
    assert "rude" in edit["evidence"][0].partition(" → ")[0]


@settings(max_examples=10)
@given(batch=st.lists(texts, min_size=1, max_size=2), strength=st.floats(0, 1))
def test_the_promises_hold(model, batch, strength):
    check_promises(attempting_all(model), batch, strength)


def test_a_word_in_keep_stays_and_the_rest_turns(model):
    text = "The soup was cold and the staff were rude."
    assert "cold" not in model.transfer(text, "positive").text
    kept = model.transfer(text, "positive", keep=["cold"]).text
    assert kept.startswith("The soup was cold and")
    assert "rude" not in kept


@pytest.mark.parametrize("odd", ["ha" * 1500, "caf\udce9", " ".join(["漢字語" * 12] * 40)], ids=len)
def test_a_text_that_the_student_cannot_read_is_no_crash(model, odd):
    assert odd in model.transfer(f"The staff were rude {odd}.", "positive").text


def test_a_users_own_checkpoint_goes_through_the_stages(root, tmp_path, monkeypatch):
    for name in (layout.CORPUS, layout.CHECKER):
        shutil.copytree(root / name, tmp_path / name)
    shutil.copy(root / layout.PARAMS, tmp_path)
    system = {
        "method": "checkpoint",
        "model": str(ROOT / "tests/compatibility/recast-2/weights/network"),
        "prefix": "{target}: ",
    }
    change_settings(tmp_path, {"systems": {"mine": system}, "decoding.checkpoint.beam": 2})
    monkeypatch.chdir(tmp_path)
    params = load_params()
    needs.run(params, "checkpoint")
    for stage in (index, train_stage):
        stage.run(params, "mine")
    transfer._pack(params, "mine")
    found = restyle.load(layout.MODELS / "mine").transfer("Hi {name}! The staff were rude.", "positive")
    assert re.fullmatch(r"Hi \{name\}! The staff were (?!rude)\w+\.", found.text)


def test_an_export_has_no_pair_and_loads_in_plain_transformers_as_its_card_says(
    root, model, tmp_path, capsys
):
    export(root / layout.MODELS / "recast", tmp_path / "shared")
    assert not list(tmp_path.rglob("*.parquet"))
    card, text = (tmp_path / "shared/README.md").read_text(), "The staff were rude."
    assert f"| Base | `{SMALL}` |" in card
    capsys.readouterr()
    for program in re.findall(r"```python\n(.*?)```", card, re.DOTALL):
        exec(program.replace("Your text.", text), {"MODEL": str(tmp_path / "shared")})
    expected = model.transfer(text, "positive")
    ours, plain = capsys.readouterr().out.splitlines()
    assert ours.startswith(f"{expected.text} {expected.status} ")
    assert plain.startswith("The staff were ") and "rude" not in plain
