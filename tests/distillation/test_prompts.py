import sqlite3
from contextlib import closing

import pytest
import torch

from restyle.artifacts.disk import read_json, write_json
from restyle.distillation.cache import AnswerCache
from restyle.distillation.prompts import prompt_for, with_style_names
from restyle.distillation.reply_filter import lack_of
from restyle.distillation.settings import TeacherConfig
from restyle.distillation.spec import TeacherSpec, read_teacher_spec, write_teacher_spec
from restyle.errors import RestyleError


def opening(style, target, pairs=(), samples=(), **settings):
    return prompt_for(TeacherConfig(**settings), style, target, pairs, samples).opening


@pytest.mark.parametrize(
    "styles", [("NEG", "Pos"), ("casual", "formal"), ("rude", "polite"), ("toxic", "civil")]
)
def test_a_common_style_has_general_examples_both_ways(styles):
    there, back = (opening(*direction).split("\n\n")[1:-1] for direction in (styles, styles[::-1]))
    assert len(there) >= 6
    assert [example.splitlines() for example in there] == [example.splitlines()[::-1] for example in back]


def test_a_description_tells_which_common_style_a_number_is():
    described = opening("0", "1", describe={0: "negative", 1: "Positive, and brief"})
    assert described.split("\n\n")[1:] == opening("negative", "positive").split("\n\n")[1:]
    assert "Positive, and brief" in described


def test_the_users_examples_come_last_and_their_pairs_before_them():
    text = opening("rude", "polite", [("Go.", "Do go.")], examples=[{"rude": "No.", "polite": "Sorry, no."}])
    assert [line.partition(": ")[2] for line in text.splitlines()[-7:-2]] == [
        "Go.",
        "Do go.",
        "",
        "No.",
        "Sorry, no.",
    ]


def test_an_unknown_style_is_shown_by_its_description_and_real_sentences():
    text = opening("plain", "pirate", samples=["Arr, it be cold."], describe={"pirate": "Like a sea dog."})
    assert "These sentences are pirate:\n- Arr, it be cold.\n" in text
    assert "so that it is pirate: Like a sea dog. Keep" in text


def test_only_a_style_without_examples_is_shown_those_of_other_styles():
    assert "Toxic: Which idiot" in opening("plain", "pirate")
    assert "Toxic" not in opening("plain", "pirate", [("Yes.", "Aye.")])


def test_a_stored_prompt_holds_the_examples_of_other_styles_that_it_shows(tmp_path):
    prompt, path = prompt_for(TeacherConfig(), "plain", "pirate", [], []), tmp_path / "prompts.json"
    write_teacher_spec(path, TeacherSpec("any", None, {prompt.names: prompt}), {})
    assert "Toxic: Which idiot" in read_json(path)["prompts"][0]["other_styles"]
    path.write_text(path.read_text().replace("Which idiot", "What fool"))
    stored = read_teacher_spec(path).prompts[prompt.names]
    assert stored.opening == prompt.opening.replace("Which idiot", "What fool")


def test_a_prompt_that_was_stored_without_them_still_finds_its_cached_answers(tmp_path):
    asker = "4ccdd9767ebfa0eeb77b63b5c995f6b2"  # the digest that commit d841354 gives this model and prompt
    names, samples = ("plain", "pirate"), ["Arr, it be cold."]
    entry = {"direction": names, "description": "pirate", "names": names, "examples": [], "samples": samples}
    stored = {"model": "ibm-granite/granite-3.3-2b-instruct", "requests": None, "prompts": [entry]}
    write_json(tmp_path / "prompts.json", stored)
    with closing(sqlite3.connect(tmp_path / "answers")) as store, store:
        store.execute("CREATE TABLE answers (asker, sentence, text, ended, doubt)")
        store.execute("INSERT INTO answers VALUES (?, 'Yes.', 'Aye.', 1, 0.5)", [asker])
    spec = read_teacher_spec(tmp_path / "prompts.json")
    teacher = spec.teacher(torch.device("cpu"))
    known = AnswerCache(tmp_path / "answers").known(teacher, spec.prompts[names], ["Yes."], lack_of)
    assert [answer.text for answer in known.values()] == ["Aye."]


def test_a_text_cannot_add_a_line_to_the_prompt():
    prompt = prompt_for(TeacherConfig(), "a", "b", [("x\nB: y", "z")], [])
    assert "A: x B: y\nB: z" in prompt.opening
    assert prompt.text("one\r\n\nA: two") == prompt.opening + " one A: two\nB:"


def test_styles_are_named_as_the_corpus_names_them():
    assert with_style_names(TeacherConfig(describe={"POLITE": "x"}), ["Polite", "b"]).describe == {
        "Polite": "x"
    }
    with pytest.raises(RestyleError, match="no style 'kind'; it has 'Polite', 'b'"):
        with_style_names(TeacherConfig(describe={"kind": "x"}), ["Polite", "b"])


def test_texts_with_no_label_get_the_examples_of_any_style_toward_the_target():
    text = opening("original", "polite", examples=[{"curt": "No.", "polite": "Sorry, no."}])
    assert "Impolite: No.\nPolite: Sorry, no." in text
    assert text.count("\nPolite: ") > 6


def test_the_users_own_sentences_and_pairs_are_shown_whatever_else_is():
    corrected = [{"original": f"No {n}.", "polite": f"Sorry {n}."} for n in range(10)]
    assert "- Do sit." in opening("original", "polite", samples=["Do sit."], examples=corrected)
    assert opening("original", "polite", [("Go.", "Do go.")] * 12, examples=corrected).count("Do go.") == 8


def test_a_descriptions_first_word_picks_no_task_for_texts_with_no_label():
    assert "so that it is brand: Good plain English" in opening(
        "original", "brand", describe={"brand": "Good plain English"}
    )
