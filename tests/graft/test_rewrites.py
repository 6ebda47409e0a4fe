"""What graft promises, on the model that the pipeline trains on the sample."""

import re

import pytest

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES


@pytest.fixture(scope="module", params=["graft", "graft-fast"])
def model(sample_workspace, request):
    return restyle.load(sample_workspace / layout.MODELS / request.param)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The staff were rude.", r"The staff were friendly\."),
        ("We remember the awful dry chicken!", r"We remember the (?!awful)\w+ (?!dry)\w+ chicken!"),
        ("The soup wasn't hot.", r"The soup was( \w+)? hot\."),
        (
            "The bread was stale and the room was dirty.",
            r"The bread was fresh and the room was (?!dirty)\w+\.",
        ),
    ],
    ids=["the README's", "adjacent styled words", "a negation", "two clauses"],
)
def test_it_finishes_the_sentence_and_leaves_the_topic(model, source, expected):
    rewrite = model.transfer(source, "positive", min_quality=0)
    assert rewrite.status == "changed"
    assert re.fullmatch(expected, rewrite.text)


@pytest.mark.parametrize("target", ["negative", "positive"])
def test_a_sentence_with_nothing_to_turn_fails_unchanged(model, target):
    rewrite = model.transfer("We came on Sunday.", target)
    assert (rewrite.status, rewrite.edits, rewrite.steps) == ("failed", (), ("nothing to turn",))


def test_the_evidence_is_training_sentences_with_the_new_word_beside_the_topic(model, sample_workspace):
    train = read_table(sample_workspace / layout.TRAIN, SENTENCES).to_pylist()
    (edit,) = model.transfer("The bread was stale.", "positive").edits
    assert edit.evidence
    assert set(edit.evidence) <= {row["text"] for row in train if row["style"] == "positive"}
    assert all(f"was {edit.new}" in text for text in edit.evidence) and "bread" in edit.evidence[0]
