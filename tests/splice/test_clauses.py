from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from restyle.models.splice.clauses import clause_spans, letters_of
from restyle.models.splice.files import read_trained
from restyle.rewriting.words.adapter import _odds_of_all
from restyle.text.languages import language_named

STORED = Path(__file__).parents[1] / "compatibility/splice-2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("很 快", ["很 快"]),
        ("好 , , 很 快 ~ 赞 !", ["好", "很 快", "赞"]),
        ("! ?", []),
        ("_num_ 元", ["_num_ 元"]),
    ],
)
def test_any_mark_ends_a_clause(text, expected):
    words = tuple(text.split())
    assert [" ".join(words[span]) for span in clause_spans(words)] == expected


def test_chinese_is_read_by_the_letter_and_english_by_the_word():
    assert letters_of(["很好", "吃", "very", "nice"]) == ("很", "好", "吃", "very", "nice")


def test_the_classifier_reads_a_clause_alike_however_it_is_cut_into_words():
    classifier = read_trained(STORED / "weights").style_classifier
    assert classifier.odds(("很美", "味"), 1, 0) == classifier.odds(("很", "美味"), 1, 0) > 1
    assert not classifier.logits(("!",)).any()


def test_two_even_chances_are_one_in_four():
    assert _odds_of_all([0.0, 0.0]) == pytest.approx(-1.0986, abs=1e-4)


@given(st.lists(st.floats(-20, 20), min_size=1, max_size=32))
def test_a_sentence_is_no_likelier_to_do_than_its_worst_clause(odds):
    assert _odds_of_all(odds) <= min(odds) + 1e-6


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("味道很差 服务不好", ["服务"]),
        ("难吃 差", ["差"]),
        ("味道 很差 服务 不好", []),
        ("很差， 服务 ok 不好", []),
    ],
)
def test_a_space_is_a_pause_unless_all_words_have_one(text, after):
    language = language_named("zh")
    tokens = language.tokenize(text)
    assert [tokens[place].word for place in language.pauses(tokens)] == after
