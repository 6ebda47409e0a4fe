"""The rewrites that a sentence's was chosen among. A stored model lends its checker, to save training one."""

import json
from pathlib import Path

import pytest
import torch
from fake_model import OPPOSITES, STYLES, TableRewriter, editing, lexicon

import restyle
from restyle.method import Candidate
from restyle.quality.encoder import SentenceEncoder
from restyle.results import edited
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.folder import Manifest

CHECKER = Path(__file__).parents[1] / "compatibility/format-2/releases/0001/checker"


class Swapping:
    """Offers each of its words in place of `rude` or `the soup`."""

    long_sentences = False

    def __init__(self, *words):
        self.words = words

    def style_logits(self, sentences):
        return TableRewriter(OPPOSITES).style_logits([sentence.words for sentence in sentences])

    def rewrite(self, passages, strength):
        return [
            [Candidate(passage.text.replace("rude", word).replace("the soup", word)) for word in self.words]
            for passage in passages
        ]


@pytest.fixture(scope="module")
def rewrite():
    encoder = SentenceEncoder(CHECKER, torch.device("cpu"))
    manifest = Manifest("fake", list(STYLES), {}, 1.0, {})
    return lambda method, text: restyle.Model(manifest, method, lexicon(), encoder).transfer(text, "positive")


def test_each_sentence_has_its_chosen_rewrite_and_then_the_best_other_valid_ones(rewrite):
    words = ["the the", "friendly", "99", "friendly", "polite", "great", "quick", "was", "wonderful"]
    found = rewrite(Swapping(*words), "🍕 The staff were rude. It was good.\nThe waiter was rude.")
    first, second = found.alternatives[:5], found.alternatives[5:]
    for options, sentence in ((first, "The staff were rude."), (second, "The waiter was rude.")):
        assert all(found.source[option.start : option.end].endswith(sentence) for option in options)
        assert [option.chosen for option in options] == [True, False, False, False, False]
        assert [option.quality for option in options[1:]] == sorted(
            (option.quality for option in options[1:]), reverse=True
        )
        assert len({option.text for option in options}) == 5
    for option in found.alternatives:
        assert (
            edited(found.source, option.edits)
            == found.source[: option.start] + option.text + found.source[option.end :]
        )
        assert "99" not in option.text
    assert first[0].edits + second[0].edits == found.edits
    assert min(first[0].quality, second[0].quality) == found.quality


def test_a_sentence_that_was_left_alone_shows_what_was_withheld(rewrite):
    found = rewrite(Swapping("great the was"), "We had the soup.")
    assert found.edits == ()
    assert [(option.text, option.chosen) for option in found.alternatives] == [
        ("We had great the was.", False)
    ]


@pytest.mark.parametrize("words", [("friendly", "the the"), ("the the", "friendly")])
def test_a_cascade_shows_those_of_every_system_that_it_asked(rewrite, words):
    found = rewrite(Cascade({word: Swapping(word) for word in words}, 1.0), "The staff were rude.")
    shown = [(option.text, option.chosen) for option in found.alternatives]
    assert shown == [("The staff were friendly.", True), ("The staff were the the.", False)]


def test_they_are_stored_only_on_request_and_a_rewrite_equals_itself_without_them(rewrite):
    found = rewrite(Swapping("friendly", "polite"), "The staff were rude.")
    plain, full = (json.loads(json.dumps(found.to_dict(alternatives=asked))) for asked in (False, True))
    assert "alternatives" not in plain
    assert {restyle.Rewrite.from_dict(plain)} == {found}
    assert restyle.Rewrite.from_dict(full).alternatives == found.alternatives != ()


def test_without_a_checker_there_are_none():
    assert editing(TableRewriter(OPPOSITES)).transfer("Bad soup.", "positive").alternatives == ()
