"""Each term of the score prefers the rewrite that a reader would."""

import pytest

from restyle.models.graft.core.company import Company
from restyle.models.graft.core.concordance import Concordance
from restyle.models.graft.core.content import Content
from restyle.models.graft.core.edits import Edit, Problem, edited


@pytest.fixture
def parse(lexicon):
    def parse(text, *edits):
        encoded = tuple(Edit(start, end, lexicon.encode(new.split())) for start, end, new in edits)
        return Problem(lexicon.encode(text.split()), 0, 1), encoded

    return parse


@pytest.mark.parametrize(
    ("term", "better", "worse"),
    [
        ("removed", (3, 4, "friendly"), (1, 2, "friendly")),
        ("inserted", (3, 4, "friendly"), (3, 3, "friendly")),
        ("bolted_on", (3, 4, "friendly"), (0, 0, "friendly")),
        ("added", (3, 4, "friendly"), (3, 4, "friendly today")),
        ("marks", (3, 4, "friendly"), (3, 5, "friendly")),
        ("gain", (3, 4, "friendly"), (3, 4, "here")),
        ("repeated", (3, 4, "friendly"), (2, 4, "surly surly")),
    ],
)
def test_content_terms(lexicon, parse, term, better, worse):
    problems, edits = zip(*(parse("the manager was rude .", edit) for edit in (better, worse)), strict=True)
    outputs = [edited(problem.sentence, own) for problem, own in zip(problems, edits, strict=True)]
    first, second = Content(lexicon).terms(problems, edits, outputs)[term]
    assert first > second + 0.3


def test_a_new_word_should_keep_company_with_the_topic(corpus, lexicon, parse, monkeypatch):
    monkeypatch.setattr("restyle.models.graft.core.company.COMMON", 3.0)  # in so few words, none is rare
    positive = [ids for ids, style in zip(corpus.train.ids, corpus.train.styles, strict=True) if style]
    company = Company(lexicon, [None, Concordance.of(positive)])
    hot, friendly = (company.of(*parse("soup cold", (1, 2, word))) for word in ("hot", "friendly"))
    assert hot > 0 > friendly
