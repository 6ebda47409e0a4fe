"""What the library makes of a method's candidate texts."""

import pytest
from fake_model import model_of
from rewriters import Offering

from restyle import Edit
from restyle.method import Candidate
from restyle.text.words import MAX_WORDS


def rewrite(text, *offers, keep=()):
    return model_of(Offering(*offers)).transfer(text, "positive", keep=keep)


def test_a_method_sees_case_punctuation_and_what_is_protected():
    method = Offering()
    model_of(method).transfer("Hi.  SO bad, at Zanzibar Grill for $5!!", "positive", keep=["bad"])
    passage = method.passages[1]
    assert passage.text == "SO bad, at Zanzibar Grill for $5!!"
    assert [passage.text[a:b] for a, b in passage.protected] == ["bad", "Zanzibar Grill", "$5"]
    assert method.read[1:] == [passage.text, "SO bad!!", "At Zanzibar Grill for $5!!"]


def test_edits_are_a_diff_in_whole_words_and_see_case_and_marks():
    found = rewrite("  hey the soup was bad lol", "The soup was not good.")
    assert found.text == "  The soup was not good."
    assert [(edit.old, edit.new) for edit in found.edits] == [("hey the", "The"), ("bad lol", "not good.")]


def test_evidence_goes_to_every_edit_or_to_those_in_its_stretch():
    offer = Candidate("Good soup and fresh bread.", (), ("all",), [Edit(0, 8, "Bad soup", "", ("soup",))])
    assert [edit.evidence for edit in rewrite("Bad soup and stale bread.", offer).edits] == [
        ("soup", "all"),
        ("all",),
    ]


@pytest.mark.parametrize(
    "offer",
    [
        "Good soup at Zanzibar for $5 or $6.",
        "Good soup at ZANZIBAR GRILL for $5 or $6.",
        "Good soup at Zanzibar Good Grill for $5 or $6.",
        "Good soups at Zanzibar Grill for $5 or $6.",
        "Good soup at Zanzibar Grill for $6 or $5.",
        "Good soup at Zanzibar Grill for $5 or $60.",
        "Good soup at Zanzibar Grill for $5 or $6, since 1999.",
        "Good soup\nat Zanzibar Grill for $5 or $6.",
        "",
    ],
)
def test_a_candidate_that_breaks_a_promise_gives_way_to_the_next(offer):
    source, sound = (
        "Bad soup at Zanzibar Grill for $5 or $6.",
        "I loved the soup from Zanzibar Grill ; $5 or $6.",
    )
    assert rewrite(source, offer, sound, keep=["soup"]).text == sound
    alone = rewrite(source, offer, keep=["soup"])
    assert (alone.text, alone.status) == (source, "failed")


@pytest.mark.parametrize(
    ("source", "offer", "expected"),
    [
        ("An awful meal.", "An great meal.", "A great meal."),
        ("It was a very odd meal.", "It was a odd meal.", "It was an odd meal."),
        ("It was an awful car.", "It was an SUV.", "It was an SUV."),
    ],
)
def test_an_article_before_an_edit_is_repaired(source, offer, expected):
    assert rewrite(source, offer).text == expected


def test_a_long_sentence_comes_in_pieces_and_none_ends_inside_a_protected_span():
    method, text = (
        Offering(lambda text: f"so {text} indeed"),
        "bad " * (MAX_WORDS - 1) + "cold bread" + " bad" * 30,
    )
    found = model_of(method).transfer(text, "positive", keep=["cold bread"])
    assert [len(passage.tokens) for passage in method.passages] == [MAX_WORDS - 1, 30]
    assert "bad indeed cold bread so bad" in found.text


@pytest.mark.parametrize(
    "offer", ["It was good at -5 degrees.", "It was good at 5 million degrees.", "It was .5 degrees."]
)
def test_a_number_gains_no_sign_or_unit(offer):
    assert rewrite("It was bad at 5 degrees.", offer).edits == ()


def test_a_capital_letter_is_no_article():
    assert rewrite("Plan A was bad.", "Plan A is good.").text == "Plan A is good."


def test_nothing_goes_inside_a_kept_phrase_that_spans_two_sentences():
    found = rewrite(
        "we saw Panic! At The Disco and left.", lambda text: f"well, {text}", keep=["Panic! At The Disco"]
    )
    assert found.text == "well, we saw Panic! At The Disco and left."


def test_a_piece_does_not_run_into_the_address_before_it():
    text = "bad " * (MAX_WORDS - 1) + "bob@example.com: it was bad" + " bad" * 20
    assert "bob@example.com it was" in rewrite(text, lambda piece: piece.removeprefix(": ")).text
