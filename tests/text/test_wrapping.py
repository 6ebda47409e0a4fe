"""A sentence that is wrapped over lines is rewritten whole, and keeps its lines."""

import pytest
from fake_model import model_of
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_edits
from rewriters import Offering

from restyle.text.view import View


@pytest.mark.parametrize(
    ("text", "offer", "expected"),
    [
        (
            "I would never\nrecommend this hotel to my friends.",
            "I would definitely recommend this hotel to my friends.",
            "I would definitely\nrecommend this hotel to my friends.",
        ),
        (
            "4\n00:00:05,000 --> 00:00:07,000\nThe pizza here is not\nvery good.\n",
            "The pizza here is delicious.",
            "4\n00:00:05,000 --> 00:00:07,000\nThe pizza here is\ndelicious.\n",
        ),
        ("> It is not\r\n> very good.", "It is very good.", "> It is\r\n> very good."),
        ("- It is good\n  sadly.", "It is good.", "- It is\n  good."),
        ("Not\ngood.", "Great.", "Not\ngood."),
    ],
)
def test_a_method_gets_the_whole_sentence(text, offer, expected):
    method = Offering(offer)
    rewrite = model_of(method).transfer(text, "positive")
    assert (rewrite.text, len(method.passages)) == (expected, 1)
    check_edits(rewrite)


@pytest.mark.parametrize(
    "text",
    [
        "the soup was cold\nthe staff were rude.",
        "Cold soup\nrude staff\nnever again",
        "The soup was cold\nThe staff were rude.",
        "The soup was cold.\nthe staff were rude.",
        "Dear Sam,\nThe soup was cold.",
        "# Cold soup\nand rude staff.",
        "The soup was  \ncold.",
        "The soup was\n\ncold.",
        "We had\n- soup\n- bread.",
    ],
)
def test_lines_that_are_texts_of_their_own_stay_apart(text):
    assert not View.of(text).wraps


words = st.lists(st.sampled_from(["soup", "was", "not", "very", "good"]), min_size=1, max_size=4).map(
    " ".join
)


@settings(max_examples=150)
@given(st.lists(words, min_size=2, max_size=4), st.lists(words, min_size=3, max_size=5).map(" ".join))
def test_any_rewrite_keeps_the_words_that_were_offered_and_leaves_no_line_blank(lines, offer):
    text = "The " + "\n".join(lines) + "."
    rewrite = model_of(Offering(f"The {offer}.")).transfer(text, "positive")
    check_edits(rewrite)
    assert rewrite.text == text or rewrite.text.replace("\n", " ") == f"The {offer}."
    assert all(line and line == line.strip() for line in rewrite.text.split("\n"))
