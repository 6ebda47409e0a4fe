import pytest

from restyle.models.recast.lattice import Beam, Hypothesis, Lattice

END = 0


def searched(source, steps, beam):
    """The rewrites, and how many hypotheses were extended. A step has its tokens and their costs."""
    lattice, live, work = Lattice(source, END, beam), [(Hypothesis(0.0, ()), 0)], 0
    for step in [*steps, {END: 0}]:
        work += len(live)
        options = [
            (Hypothesis(score - cost, (*tokens, token)), 0)
            for (score, tokens), _ in live
            for token, cost in step.items()
        ]
        live = lattice.survivors(options) if options else []
    return [(round(-score, 3), tokens) for score, tokens in lattice.best()], work


def test_hypotheses_that_meet_again_are_extended_once_and_all_come_back():
    steps = [{8: 0.1, 9: 0.5}, {2: 0}, {3: 0}, {4: 0}, {5: 0}, {6: 0.2, 7: 1.0}]
    found, work = searched([1, 2, 3, 4, 5], steps, Beam(4, 5.0))
    assert [(cost, tokens[0], tokens[-1]) for cost, tokens in found] == [
        (0.3, 8, 6),
        (0.7, 9, 6),
        (1.1, 8, 7),
        (1.5, 9, 7),
    ]
    apart, more_work = searched([11, 12, 13, 14, 15], steps, Beam(4, 5.0))
    assert (found, work, more_work) == (apart, 10, 15)


@pytest.mark.parametrize(
    ("beam", "firsts"), [(Beam(4, 1.0), [7, 8]), (Beam(1, 9.0), [7]), (Beam(4, 9.0), [7, 8, 9])]
)
def test_the_width_and_the_margin_each_limit_it(beam, firsts):
    found, _ = searched([1], [{7: 0.1, 8: 1.0, 9: 1.2}], beam)
    assert [tokens[0] for _, tokens in found] == firsts


def test_a_student_that_rambles_gives_nothing():
    assert searched([1, 2], [{7: 0}] * 20, Beam(2, 1.0))[0] == []
