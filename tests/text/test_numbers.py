"""A number in words is neither changed, dropped nor added."""

import pytest
from fake_model import editing, model_of
from rewriters import Given, Offering, Overwriting

from restyle.text.languages import ENGLISH
from restyle.text.tokens import words


def edits_of(text, *changes):
    return editing(Given(changes)).transfer(text, "positive").edits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zero stars for a two-hour wait", ["zero", "two-hour"]),
        ("only one star, and a one-star meal", ["one", "one-star"]),
        ("a table for one", ["one"]),
        ("one of five", ["one", "five"]),
        ("twenty one or a hundred and five", ["twenty one", "hundred and five"]),
        ("two and a half hours at minus ten", ["two and a half", "minus ten"]),
        ("my first visit, and their third try, twice", ["first", "third", "twice"]),
        ("no one came, and no-one cared", []),
        ("this one is one of the worst", []),
        ("the worst one i know, and a very bad one", []),
        ("one should think twice, and call first", []),
        ("a half-hearted, one-sided meal, second to none", []),
    ],
)
def test_which_words_are_numbers(text, expected):
    assert ENGLISH.numbers_in(words(text)) == expected


def test_a_word_editor_is_told_that_a_number_is_locked():
    rewrite = editing(Overwriting()).transfer("I saw two cooks, one star, no one.", "positive")
    assert rewrite.text == "Good good two good, one good, good good."


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("We waited two hours for bad soup.", "two>ten"),
        ("We waited two hours for bad soup.", "two>"),
        ("We waited two hours for bad soup.", "hours>hundred hours"),
        ("It gets one star for bad soup.", "one>five"),
        ("It gets a star for bad soup.", "a>one"),
        ("It took twenty or five days for bad soup.", "or>"),
    ],
)
def test_only_the_edit_that_alters_a_number_is_dropped(text, change):
    assert [(edit.old, edit.new) for edit in edits_of(text, change, "bad>good")] == [("bad", "good")]


@pytest.mark.parametrize(
    ("text", "change", "new"),
    [
        ("But no one greeted us.", "no one>everyone", "everyone"),
        ("But no one greeted us.", "no>every single", "every single"),
        ("Avoid this one.", "one>place", "place"),
        ("It is one of the worst.", "one of the worst>great", "great"),
        ("It is awful.", "awful>one of the best", "one of the best"),
    ],
)
def test_the_pronoun_one_can_be_turned(text, change, new):
    assert [edit.new for edit in edits_of(text, change)] == [new]


@pytest.mark.parametrize(
    "offer", ["So ten good pies, one star.", "So two good pies, a star.", "So one good pie, two stars."]
)
def test_a_whole_sentence_that_alters_a_number_gives_way_to_the_next(offer):
    sound = "We had two good pies, one star."
    assert (
        model_of(Offering(offer, sound)).transfer("I had two bad pies, one star.", "positive").text == sound
    )
