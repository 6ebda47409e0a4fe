"""The estimator, on candidates such as a teacher gives, and the profile that a style's pairs give it."""

import pytest

from restyle.method import Candidate
from restyle.quality.estimator import GUARDED, Estimator, Rivals
from restyle.quality.features import Attempt
from restyle.quality.profile import GUARDS, Profile
from restyle.text.languages import ENGLISH
from restyle.text.wording import Wording

EXAMPLES = [
    ("Send the damn form today.", "Send the form today."),
    ("The damn printer is stuck again.", "The printer is stuck again."),
    ("Your idiot friend called twice.", "Your friend called twice."),
]
# For each guard, two pairs that break it.
BREACHES = {
    "lone word": [("Thx", "Thank you."), ("Usage", "Use it.")],
    "translation": [
        ("La maudite imprimante est encore en panne.", "The printer is broken again."),
        ("The damn sign says выход.", "The sign says exit."),
    ],
    "number": [
        ("I waited 3 damn hours.", "I waited for hours."),
        ("Fix the 2 damn doors in the hall.", "Fix the doors in the hall."),
    ],
    "name": [
        ("Send the damn form to Oslo today.", "Send the form today."),
        ("The damn bus from Leeds is late.", "The bus is late."),
    ],
    "question": [
        ("Is the damn lift working?", "The lift is working."),
        ("Is the damn door in the hall open?", "The door in the hall is open."),
    ],
    "negation": [
        ("The damn lift is not working.", "The lift is working."),
        ("The damn door in the hall is not open.", "The door in the hall is open."),
    ],
    "repetition": [
        ("Go home, go home, you idiot.", "Go home."),
        ("Fix the door, fix the door, damn it.", "Fix the door."),
    ],
    "participants": [
        ("Ann paid Bob, damn it.", "Bob paid Ann."),
        ("The damn dog chased the cat.", "The cat chased the dog."),
    ],
}


def estimator(*more):
    return Estimator(Profile.of([*EXAMPLES, *more], ENGLISH), ENGLISH)


def ranking(source, candidates, by=None):
    wording = Wording.of(source)
    attempts = [Attempt(wording, Wording.of(candidate.text), (), 0.0, candidate) for candidate in candidates]
    return (by or estimator()).rank([Rivals(wording, attempts)])[0]


def checks(source, *written, by=None):
    found = ranking(source, [Candidate(text, nll=nll, is_teachers=True) for text, nll in written], by)
    return [found.checks[text] for text, _ in written]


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


@pytest.mark.parametrize("is_teachers", [True, False])
def test_a_text_that_its_writer_would_readily_repeat_is_likelier_to_have_the_style(is_teachers):
    source, rewrite = "Fix the door now.", Candidate("Mend the door now.", nll=1, is_teachers=is_teachers)
    ready, loath = (ranking(source, [rewrite._replace(copy_nll=n)]).checks[source] for n in (0.5, 20))
    assert ready.quality > loath.quality


def test_a_students_doubt_counts_against_what_is_usual_in_its_workspace_up_to_a_point():
    def quality(nll, usual):
        profile = Profile.of(EXAMPLES, ENGLISH).model_copy(update={"usual_nll": usual})
        rewrite, by = Candidate("Fix the door now.", nll=nll), Estimator(profile, ENGLISH)
        return ranking("Fix the damn door now.", [rewrite], by).checks[rewrite.text].quality

    assert quality(3, 0.2) < 0.55 < quality(3, 10)
    assert quality(0.2, 0.2) > quality(2, 2) == quality(10, 10) > 2 * quality(60, 60)


def test_what_the_teacher_calls_faithful_is_trusted_more():
    source, rewrite = "Fix the damn door now.", Candidate("Fix the door now.", nll=1, is_teachers=True)
    yes, no = (ranking(source, [rewrite._replace(faithful=n)]).checks[rewrite.text] for n in (4, -4))
    assert yes.quality > no.quality and yes.confidence == no.confidence


@pytest.mark.parametrize("guard", GUARDS)
def test_a_rewrite_may_break_a_guard_only_if_the_styles_own_pairs_do(guard):
    example, (source, rewrite) = BREACHES[guard]
    once, twice = estimator(example), estimator(example, example)
    assert (once.known.allows, twice.known.allows) == ((), (guard,))
    (barred,), (allowed,) = (checks(source, (rewrite, 0.3), by=by) for by in (once, twice))
    assert barred.quality <= GUARDED < allowed.quality


def test_a_name_may_go_with_a_forbidden_term():
    (source, rewrite), by = BREACHES["name"][0], estimator()
    attempt = Attempt(Wording.of(source), Wording.of(rewrite), (), 0.0, Candidate(rewrite, nll=0.3))
    assert by.rank([Rivals(attempt.source, [attempt], may_stay=False)])[0].checks[rewrite].quality > GUARDED


def test_two_slips_among_many_pairs_allow_nothing():
    assert estimator(*EXAMPLES * 50, *BREACHES["question"]).known.allows == ()


def test_a_profile_tells_how_much_its_pairs_change_and_whether_some_stay():
    light, heavy = estimator().known, Profile.of([("Get lost, idiot.", "Please leave.")], ENGLISH)
    assert 0 < light.lost <= light.changed < heavy.lost < heavy.changed
    assert not light.leaves_some
    assert estimator(("Thank you.",) * 2).known == light.model_copy(update={"leaves_some": True})
