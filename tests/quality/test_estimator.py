"""The estimator of a style file, on candidates such as a teacher gives."""

import pytest

from restyle.method import Candidate
from restyle.quality.estimator import Estimator
from restyle.styles.guide import Example, StyleGuide

EXAMPLES = [
    Example("Send the damn form today.", "Send the form today."),
    Example("The damn printer is stuck again.", "The printer is stuck again."),
    Example("Your idiot friend called twice.", "Your friend called twice."),
]


def estimator(*more):
    return Estimator(StyleGuide(name="civil", description="No swearing.", examples=(*EXAMPLES, *more)))


def checks(source, *written, by=None):
    candidates = [Candidate(text, nll=nll) for text, nll in written]
    return [(by or estimator()).check(source, candidate.text, candidates) for candidate in candidates]


def test_a_word_that_every_rival_removes_counts_against_the_style():
    source, rewrite = "Fix the damn door now.", "Mend the damn door now."
    alone = checks(source, (rewrite, 1), ("Fix the door now.", 1))[0]
    backed = checks(source, (rewrite, 1), ("Repair the damn door now.", 1))[0]
    assert alone.confidence < backed.confidence


def test_what_the_teacher_doubts_is_trusted_less():
    (sure,), (unsure,) = (checks("Fix the damn door now.", ("Fix the door now.", nll)) for nll in (0.2, 6))
    assert sure.quality > 0.55 and unsure.quality < sure.quality
    assert unsure.problem == "meaning"


def test_a_text_that_every_answer_repeats_has_the_style():
    check, _ = checks("Please fix the door.", ("Please fix the door.", 0.1), ("Please fix the door.", 0.1))
    assert check.quality >= 0.8


@pytest.mark.parametrize("may_drop", [False, True])
def test_a_number_may_go_only_if_one_goes_in_an_example(may_drop):
    by = estimator(*[Example("I waited 3 damn hours.", "I waited for hours.")] * may_drop)
    (check,) = checks("Fix the 2 damn doors in the hall.", ("Fix the doors in the hall.", 0.3), by=by)
    assert (check.quality > 0.5) is may_drop
