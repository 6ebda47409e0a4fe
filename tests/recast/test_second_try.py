"""How boldly the student tries a passage, and when it tries again."""

import pytest

from restyle.api import model_of_style
from restyle.method import Candidate
from restyle.models.recast.method import Decoding
from restyle.models.recast.rewriter import Recast
from restyle.rewriting.sentences.masking import Masker
from restyle.styles.guide import StyleGuide
from restyle.text.languages import ENGLISH

SOURCE, GOOD = "The date that was given is invalid.", "Check the date that you gave."
GUIDE = {"name": "house", "description": "Plain.", "language": "en", "terms": {"invalid": "", "okay": "fine"}}


class Scripted(Recast):
    def __init__(self, *answers):
        super().__init__(
            None, None, Masker(ENGLISH, True, False), None, Decoding(beam=1, boldness=1), lambda *_: ()
        )
        self.answers, self.biases = list(answers), []

    def _write(self, biases, direction, texts):
        answer = self.answers.pop(0)
        self.biases.append(biases[0])
        return [[Candidate(answer, nll=1.0, copy_nll=6.0)] for _ in texts]


def rewritten(student):
    return model_of_style(StyleGuide(**GUIDE), student).transfer(SOURCE).text


@pytest.mark.parametrize("first", [SOURCE, "That date is invalid.", "Check the 3 dates that you gave."])
def test_a_forbidden_term_or_a_made_up_number_gets_a_second_try(first):
    assert rewritten(Scripted(first, GOOD)) == GOOD


def test_a_term_that_can_be_replaced_needs_none():
    student = Scripted("Check that the date is okay.", GOOD)
    assert rewritten(student) == "Check that the date is fine."
    assert student.answers == [GOOD]


def test_the_first_try_stands_if_the_second_breaks_a_constraint():
    assert rewritten(Scripted("That date is invalid.", "Check the 3 dates.")) == "That date is invalid."


@pytest.mark.parametrize(("strength", "bias"), [(0.25, 0.0), (0.5, -1.0), (1.0, -3.0)])
def test_copying_costs_more_with_strength(strength, bias):
    student = Scripted(GOOD)
    model_of_style(StyleGuide(**GUIDE), student).transfer(SOURCE, strength=strength)
    assert student.biases == [bias]
