"""What the student is shown, and what is made of its answer."""

import random
from functools import partial

import pytest
from fake_model import lexicon

from restyle.artifacts.schemas.pairs import Pair
from restyle.method import Candidate
from restyle.models.recast.data import masked_pair
from restyle.models.recast.evidence import NearestPairs
from restyle.rewriting.document import Document
from restyle.rewriting.sentences.adapter import Generating
from restyle.rewriting.sentences.masking import Masker, is_unusual
from restyle.rewriting.sentences.postprocess import postprocess
from restyle.text.languages import ENGLISH, language_named

CASED, UNCASED = Masker(ENGLISH, True, False), Masker(ENGLISH, False, True)


def passage_of(text, **options):
    ((_, passage),) = Document(text, lexicon(), None, **options).passages(
        1, lambda _: 0, long_sentences=False
    )
    return passage


def shown(text, masker):
    return masker.mask(text, passage_of(text).tokens, partial(is_unusual, text))


def answered(text, answer, masker):
    found = postprocess(
        passage_of(text), shown(text, masker), answer, masker, lambda token, _: token.word == "vegas"
    )
    return found and found.text


@pytest.mark.parametrize(
    ("text", "masker", "seen"),
    [
        ("i did n't like it , really .", UNCASED, "I didn't like it, really."),
        ("THE SOUP WAS COLD!", UNCASED, "The soup was cold!"),
        ("hi {name}, see https://a.example/b?c=d for 20 more", CASED, "hi X1, see X2 for 20 more"),
    ],
)
def test_the_student_reads_prose_with_placeholders(text, masker, seen):
    assert shown(text, masker).text == seen


@pytest.mark.parametrize(
    ("text", "answer", "masker", "expected"),
    [
        ("i did n't like it , really .", "I did like it, really.", UNCASED, "i did like it , really ."),
        ("THE SOUP WAS COLD!", "The soup was hot!", UNCASED, "THE SOUP WAS HOT!"),
        ("hi {name}, u ok", "Hello X1, are you well?", CASED, "Hello {name}, are you well?"),
        ("it’s  so bad", "It's so poor, and I'm sad.", CASED, "It’s  so poor, and I’m sad."),
        ("X1 is bad", "X1 is poor", CASED, "X1 is poor"),
    ],
)
def test_an_answer_is_written_as_its_source_was(text, answer, masker, expected):
    assert answered(text, answer, masker) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "Hello, you owe 20 to X2.",
        "Hello X2, you owe 20 to X1.",
        "Hello X1 X1, you owe 20 to X2.",
        "Hello X1, you owe 25 to X2.",
        "Hello X1, you owe 20 or 30 to X2.",
        "Hello X1, you owe 20 to X2 in Vegas.",
        "",
    ],
)
def test_an_answer_that_loses_moves_or_invents_a_fact_is_dropped(answer):
    text = "hi {name}, u owe 20 to {shop}"
    assert answered(text, "Hello X1, you owe 20 to X2.", CASED) == "Hello {name}, you owe 20 to {shop}."
    assert answered(text, answer, CASED) is None


def test_the_evidence_is_the_pairs_with_the_same_edit_in_either_direction():
    pairs = [
        Pair("the soup was bad", "the soup was good", "no", "yes"),
        Pair("a hot pie", "a cold pie", "yes", "no"),
        Pair("the soup was cold", "the soup was hot", "no", "yes").dropped("held out"),
        *(Pair(f"rude {word}", f"kind {word}", "no", "yes") for word in ("staff", "cooks", "guests")),
    ]
    evidence = NearestPairs(pairs, ["no", "yes"])(passage_of("the soup was cold"), "the soup was hot")
    assert evidence == ("a cold pie → a hot pie", "the soup was bad → the soup was good")


@pytest.mark.parametrize("is_free", [False, True])
def test_an_answer_with_half_a_character_is_dropped(is_free):
    def write(direction, texts):
        return [[Candidate("The soup was h\ufffdt."), Candidate("The soup was hot.")]]

    passage = passage_of("The soup was cold.", is_free=is_free)
    (found,) = Generating(write, CASED, None).rewrite([passage], 0.5)
    assert [candidate.text for candidate in found] == ["The soup was hot."]


def test_a_number_in_two_words_is_a_number():
    assert [ENGLISH.numbers_in([word]) for word in ("twenty-five", "well-known")] == [["twenty-five"], []]


@pytest.mark.parametrize("answer", ["We had one good pie.", "We had two pies, two.", "We had good pies."])
def test_a_number_in_words_is_neither_changed_nor_added_nor_lost(answer):
    assert answered("We had two bad pies.", "We had two good pies.", UNCASED)
    assert answered("We had two bad pies.", answer, UNCASED) is None


def taught(source, rewrite, masker):
    return masked_pair([source, rewrite], masker, random.Random(1))  # which hides no more than it must


def test_a_pair_that_reorders_its_placeholders_is_not_learnt():
    source = "{file} was deleted by {user}."
    assert taught(source, "{user} deleted {file}.", CASED) is None
    assert taught(source, "{file} is gone: ask {user}.", CASED) == [
        "X1 was deleted by X2.",
        "X1 is gone: ask X2.",
    ]


@pytest.mark.parametrize(
    ("code", "source", "rewrite", "expected"),
    [
        ("en", "it was cold !", "it was hot .", "It was hot!"),
        ("en", "send it now !", "could you send it now ?", "Could you send it now?"),
        ("ja", "窓を閉めろ!", "窓を閉めてください。", "窓を閉めてください。"),
        ("ko", "창문 닫아.", "창문 좀 닫아 주시겠어요?", "창문 좀 닫아 주시겠어요?"),
        ("ar", "أغلق النافذة.", "هل يمكنك إغلاق النافذة؟", "هل يمكنك إغلاق النافذة؟"),
    ],
)
def test_a_rewrite_takes_its_sources_stop_only_in_place_of_a_careless_one(code, source, rewrite, expected):
    assert taught(source, rewrite, Masker(language_named(code), False, False))[1] == expected
