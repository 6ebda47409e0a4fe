"""`evaluation.keeps` is `meaning`, unless the data shows that the styles are sentiments."""

from itertools import product
from pathlib import Path

import pytest

from restyle.artifacts import layout
from restyle.config.editing import with_values
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.tasks import preprocess
from restyle.workspace import sentiment
from restyle.workspace.upgrading import upgrade

THINGS = ["invoice", "parcel", "contract", "report", "sample", "ticket", "manual", "receipt", "form", "key"]
DAYS = ["today", "on Monday", "this week", "in May"]
STYLES = {
    "complaints": ["The {} was awful {}.", "I hated the {} {}.", "Their {} was a useless mess {}."],
    "praise": ["The {} was wonderful {}.", "I loved the {} {}.", "Their {} was a great help {}."],
    "orders": ["Send the {} {}.", "Fix your {} {}.", "I need the {} {}."],
    "requests": [
        "Could you please send the {} {}?",
        "Would you mind fixing the {} {}?",
        "May I have the {} {}?",
    ],
}


@pytest.fixture
def table(write_csv):
    def write(**labels):
        return write_csv(
            (pattern.format(thing, day), label)
            for style, label in labels.items()
            for pattern, thing, day in product(STYLES[style], THINGS, DAYS)
        )

    return write


def unset():
    layout.PARAMS.write_text(with_values(layout.PARAMS.read_text(), {("evaluation", "keeps"): None}))


@pytest.mark.parametrize(
    ("labels", "keeps"),
    [
        ({"complaints": "1", "praise": "0"}, "topic"),
        ({"orders": "0", "requests": "1"}, "meaning"),
        ({"orders": "bad", "requests": "good"}, "meaning"),
    ],
)
def test_the_sentences_decide_at_init_and_in_a_workspace_that_left_it_unset(init, table, labels, keeps):
    table(**labels)
    assert f"evaluation.keeps is {keeps}" in init("--data", "reviews.csv").stdout
    assert load_params().evaluation.keeps == keeps
    if keeps == "topic":  # and otherwise it has never run
        preprocess.run(load_params())
    unset()
    upgrade(Path())
    assert load_params().evaluation.keeps == keeps


@pytest.mark.parametrize(
    ("labels", "options", "keeps"),
    [
        ({"complaints": "Negative", "praise": "POS"}, [], "topic"),
        ({"orders": "blunt", "requests": "polite"}, [], "meaning"),
        ({"complaints": "0", "praise": "1"}, ["--keeps", "meaning"], "meaning"),
        ({"complaints": ""}, ["--describe", "positive=Full of praise"], "topic"),
        ({"orders": ""}, ["--describe", "house=Warm and brief"], "meaning"),
    ],
)
def test_plain_names_and_the_users_word_need_no_model(init, table, monkeypatch, labels, options, keeps):
    monkeypatch.delattr(sentiment, "sentiment_cosines")
    table(**labels)
    init("--data", "reviews.csv", *options, "--teacher", "mine", "--endpoint", "http://127.0.0.1:9/v1")
    assert load_params().evaluation.keeps == keeps


def test_without_the_encoder_init_says_so_and_an_upgrade_waits(init, table, monkeypatch):
    def out_of_reach(encoder, samples):
        raise RestyleError("cannot load the pretrained model")

    monkeypatch.setattr(sentiment, "sentiment_cosines", out_of_reach)
    table(complaints="0", praise="1")
    assert "not known whether the styles are sentiments" in init("--data", "reviews.csv").stderr
    assert load_params().evaluation.keeps == "meaning"
    unset()
    assert upgrade(Path()).evaluation.keeps is None
