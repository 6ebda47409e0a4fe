"""A stored splice, which learnt from made-up reviews in which each topic has its own praise and complaint."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_promises, texts

import restyle

PIECES = [
    "送餐",
    "很慢",
    "面条",
    "很难吃",
    "贵",
    "，",
    "。",
    " ",
    " ",
    "\n",
    "12:30",
    "{name}",
    "😕",
    "ok",
    "**",
]

chinese = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.fixture(scope="module")
def model():
    return restyle.load(Path(__file__).parents[1] / "compatibility/splice-2")


def test_every_clause_is_turned_by_a_word_that_suits_its_topic(model):
    rewrite = model.transfer("配送非常慢，面条很难吃，态度特别差！", "positive")
    assert (rewrite.text, rewrite.status) == ("配送非常快，面条很美味，态度特别好！", "changed")
    assert all(edit.new in edit.evidence[0] for edit in rewrite.edits)


def test_a_clause_that_has_the_style_stays(model):
    assert model.transfer("送餐很快，价格很贵。", "positive").text == "送餐很快，价格很便宜。"


def test_an_unknown_topic_a_number_and_a_kept_phrase_stay(model):
    assert model.transfer("3份饺子很难吃。", "positive").text == "3份饺子很美味。"
    assert "很慢" in model.transfer("送餐很慢，价格很贵。", "positive", keep=["很慢"]).text


@pytest.mark.parametrize("joint", [" ", "\u3000", "~", "、"])
def test_a_space_or_any_mark_does_as_a_comma_does(model, joint):
    usual = model.transfer("配送非常慢，面条很难吃，价格很贵", "positive")
    rewrite = model.transfer(usual.source.replace("，", joint), "positive")
    assert (rewrite.text, rewrite.quality) == (usual.text.replace("，", joint), usual.quality)


def test_a_rewrite_that_drops_a_clause_is_not_called_changed(model):
    rewrite = model.transfer("配送非常慢面条很难吃价格很贵。", "positive")
    assert rewrite.status == "failed" or all(word in rewrite.text for word in ("配送", "面条", "价格"))


@pytest.mark.parametrize("aside", ["12:30", "{name}"])
def test_a_protected_clause_costs_nothing(model, aside):
    assert (
        model.transfer(f"送餐很慢，{aside}", "positive").quality
        == model.transfer("送餐很慢", "positive").quality
    )


@settings(max_examples=40)
@given(
    batch=st.lists(chinese | st.tuples(chinese, texts).map(" ".join), max_size=3),
    strength=st.sampled_from([0, 1]),
)
def test_it_keeps_the_promises(model, batch, strength):
    check_promises(model, batch, strength)


def test_each_further_clause_lowers_the_quality(model):
    one, two = (model.transfer(text, "negative").quality for text in ("送餐很快。", "送餐很快，价格很便宜。"))
    assert two == pytest.approx(one * model.transfer("价格很便宜。", "negative").quality, abs=0.002)


def test_more_strength_changes_more_clauses(model):
    text = "今天下雨，送餐很慢，我在公司。"
    weak, strong = (model.transfer(text, "positive", strength=strength) for strength in (0, 1))
    assert weak.text == "今天下雨，送餐非常快，我在公司。"
    assert len(strong.steps) > len(weak.steps)
