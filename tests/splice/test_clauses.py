import pytest
from hypothesis import given
from hypothesis import strategies as st

from restyle.models.splice.clauses import clause_spans, letters_of
from restyle.models.splice.style_classifier import fit_style_classifier
from restyle.rewriting.words.adapter import _odds_of_all
from restyle.text.languages import language_named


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


def test_the_classifier_blames_a_complaint_even_in_good_reviews_however_it_is_cut_into_words():
    rows = [
        ("很 好吃", 1),
        ("很 好吃 , 有点 咸", 1),
        ("送餐 很快", 1),
        ("有点 咸", 0),
        ("太 咸", 0),
        ("送餐 很慢", 0),
    ] * 30
    style_classifier = fit_style_classifier(
        [tuple(text.split()) for text, _ in rows], [style for _, style in rows]
    )
    assert style_classifier.odds(("有点", "咸"), 0, 1) > 0.5
    assert style_classifier.odds(("很好", "吃"), 1, 0) == style_classifier.odds(("很", "好吃"), 1, 0) > 1
    assert not style_classifier.logits(("!",)).any()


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
