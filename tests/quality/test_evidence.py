"""Whether the checker or the estimator judges a model's rewrites."""

import json
import shutil
from types import SimpleNamespace

import pytest
from chat_server import chat_server, said
from prompted_model import GRAFT, STYLES, write_prompted

import restyle
from restyle.artifacts.schemas.pairs import Pair
from restyle.distillation.settings import ENDPOINT
from restyle.nn.corpus import Split
from restyle.quality.encoder import mark_small_start
from restyle.quality.estimator import GUARDED
from restyle.quality.profile import Profile
from restyle.rewriting.folder import read_lexicon, read_profiles, write_folder, write_profiles
from restyle.rewriting.sentences import files
from restyle.styles.guide import Example, StyleGuide
from restyle.text.languages import ENGLISH

PAIR = Pair("The room was dirty.", "The room was clean.", *STYLES)
PROFILES = {"positive": Profile.of([PAIR[:2]], ENGLISH)}
TEXTS = list(PAIR[:2]) * 20
TRAIN = Split(TEXTS, list(map(ENGLISH.words, TEXTS)), [], [0, 1] * 20)


@pytest.mark.parametrize(
    ("pairs", "given", "accuracy", "is_small_start", "is_estimated"),
    [
        pytest.param([PAIR], 2, 0.95, False, False, id="a labelled corpus"),
        pytest.param([PAIR], 20, 0.95, False, True, id="little more than its pairs"),
        pytest.param([PAIR], 2, 0.7, False, True, id="a checker that cannot tell the styles"),
        pytest.param([PAIR], 2, 0.95, True, True, id="a small start"),
        pytest.param(None, 0, 0.7, True, False, id="a method without pairs"),
    ],
)
def test_the_estimator_judges_unless_the_checker_has_earned_its_place(
    tmp_path, monkeypatch, pairs, given, accuracy, is_small_start, is_estimated
):
    monkeypatch.setattr(files, "read_language", lambda: "en")
    checker = shutil.copytree(GRAFT / "checker", tmp_path / "needs/checker")
    (checker / "accuracy.json").write_text(str(accuracy))
    if is_small_start:
        mark_small_start(checker)
    corpus = SimpleNamespace(styles=STYLES, targets=["positive"], train=TRAIN)
    files.write_files(corpus, checker.parent, tmp_path / "weights", pairs, given)
    assert read_profiles(tmp_path) == (PROFILES if is_estimated else {})


@pytest.mark.parametrize("profiled", [["first", "second"], ["first"], ["second"], []], ids=str)
def test_a_cascade_has_profiles_only_if_all_of_its_members_do(tmp_path, profiled):
    for name in ("cascade", "first", "second"):
        (tmp_path / name).mkdir()
        if name in profiled:
            write_profiles(tmp_path / name, PROFILES)
    members = [tmp_path / "first", tmp_path / "second"]
    described = {"styles": STYLES, "decoding": {}, "temperature": 1.0, "lexicon": read_lexicon(GRAFT)}
    write_folder(tmp_path / "model", tmp_path / "cascade", method="cascade", members=members, **described)
    assert read_profiles(tmp_path / "model") == (PROFILES if len(profiled) == 2 else {})


@pytest.fixture
def teacher(monkeypatch):
    with chat_server(said) as server:
        monkeypatch.setenv(ENDPOINT, server.url)
        yield server


def test_the_checker_never_vouches_for_a_question_that_became_a_statement(teacher, tmp_path):
    model = restyle.load(write_prompted(tmp_path / "model"))
    teacher.reply = lambda _: said("The room was clean.")
    plain, guarded = (model.transfer(f"The room was dirty{mark}", "positive") for mark in ".?")
    assert plain.text == guarded.text == "The room was clean."
    assert guarded.quality <= GUARDED < plain.quality and "meaning" in guarded.problems


def test_a_style_files_folder_of_format_2_has_no_profiles_and_is_judged_as_the_file_is(teacher, tmp_path):
    guide = StyleGuide(name="positive", description="Glad.", examples=(Example(*PAIR[:2]),))
    fields = {"name": guide.name, "description": guide.description, "examples": [guide.examples[0]._asdict()]}
    (tmp_path / "style.yaml").write_text(json.dumps(fields))
    stored = restyle.load(write_prompted(tmp_path / "model", guide=guide))
    of_file = restyle.load(tmp_path / "style.yaml", teacher="mock", endpoint=teacher.url)
    teacher.reply = lambda text: said(text.replace("leaks", "works"))
    found, expected = (
        [
            (r.text, r.status, r.quality)
            for r in model.transfer_many(["Our kettle leaks.", "We won."], "positive")
        ]
        for model in (stored, of_file)
    )
    assert found == expected and [text for text, *_ in found] == ["Our kettle works.", "We won."]
