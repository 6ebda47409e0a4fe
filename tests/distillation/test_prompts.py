import pytest

from restyle.distillation.prompts import prompt_for, with_style_names
from restyle.distillation.settings import TeacherConfig
from restyle.errors import RestyleError


def opening(style, target, pairs=(), samples=(), **settings):
    return prompt_for(TeacherConfig(**settings), style, target, pairs, samples).opening


@pytest.mark.parametrize(
    "styles", [("NEG", "Pos"), ("casual", "formal"), ("rude", "polite"), ("toxic", "civil")]
)
def test_a_common_style_has_general_examples_both_ways(styles):
    there, back = (opening(*own).split("\n\n")[1:-1] for own in (styles, styles[::-1]))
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


def test_a_text_cannot_add_a_line_to_the_prompt():
    prompt = prompt_for(TeacherConfig(), "a", "b", [("x\nB: y", "z")], [])
    assert "A: x B: y\nB: z" in prompt.opening
    assert prompt.after_opening("one\r\n\nA: two") == " one A: two\nB:"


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
