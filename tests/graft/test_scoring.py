"""Each term of the score prefers the rewrite that a reader would."""

import math

import pytest
import torch
from operating import ROOT
from pydantic import ValidationError

from restyle.models.graft.content import Content
from restyle.models.graft.edits import edited
from restyle.models.graft.method import Decoding
from restyle.models.graft.scoring import Scorer
from restyle.rewriting.folder import read_manifest


@pytest.fixture
def content(lexicon, concordances):
    return Content(lexicon, concordances)


@pytest.mark.parametrize(
    ("term", "better", "worse"),
    [
        ("removed", (3, 4, "friendly"), (1, 2, "friendly")),
        ("added", (3, 4, "friendly"), (3, 4, "friendly today")),
        ("marks", (3, 4, "friendly"), (3, 5, "friendly")),
        ("gain", (3, 4, "friendly"), (3, 4, "here")),
    ],
)
def test_content_terms(content, parse, term, better, worse):
    problems, edits = zip(*(parse("the manager was rude .", edit) for edit in (better, worse)), strict=True)
    first, second = content.terms(problems, edits)[term]
    assert first > second + 0.3


def test_a_word_may_go_with_the_styled_word_that_it_belongs_to(content, parse):
    def cost(*edit):
        problem, edits = parse("i do n't agree .", edit)
        return -content.terms([problem], [edits])["removed"][0]

    assert cost(1, 3, "") < 2 * cost(2, 3, "") + 0.01 < cost(1, 2, "")


def test_a_styled_word_is_not_left_beside_a_new_one(content, parse, monkeypatch):
    monkeypatch.setattr("restyle.models.graft.content._RARE", 0)  # in so few words, none is rare

    def stranded(*edit):
        problem, edits = parse("the staff was rude cold .", edit)
        return content.stranded(problem, edits, edited(problem.sentence, edits))

    assert stranded(3, 4, "friendly") < stranded(3, 5, "friendly") == stranded(3, 3, "n't") == 0


def test_a_margin_is_taken_off_the_targets_log_odds(lexicon, concordances, parse):
    scorer = Scorer(lexicon, lambda rows: torch.tensor([[0.0, 3.0]] * len(rows)), [], concordances)
    problem, _ = parse("the soup was cold")
    (style,) = scorer.style_terms([problem], [problem.sentence], 3.0)["style"]
    assert style == pytest.approx(math.log(0.5), abs=1e-5)


def test_a_stored_model_opens_without_the_terms_that_were_removed():
    stored = read_manifest(ROOT / "tests/compatibility/format-1/releases/0001").decoding
    kept = Decoding(**stored).score.model_dump(exclude_unset=True)
    assert stored["score"].keys() - kept.keys() == {"bolted_on", "repeated", "company"}
    assert kept.items() <= stored["score"].items()
    with pytest.raises(ValidationError, match="fluent"):
        Decoding(**stored | {"score": stored["score"] | {"fluent": 1}})
