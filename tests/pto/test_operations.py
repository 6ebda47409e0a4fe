"""Tables 1 and 2, and the way from steps back to edits of the input."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from restyle.models.pto.operations import DELETERS, WRITERS, Operation, Operator
from restyle.models.pto.revision import Revision
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.text.words import Request, WordEdit, apply_edits

IF, IB, REP, DC, DF, DB, SKIP = Operator
VOCABULARY = Vocabulary("abcdefgx")
(X,) = VOCABULARY.encode("x")


def revision_of(letters, locked=""):
    return Revision(Request(tuple(letters), tuple(w in locked for w in letters), 0, 1), VOCABULARY)


def operate(revision, operator, position, window=1):
    word = X if operator in WRITERS else None
    revision.apply(Operation(revision.ids, operator, position, 1), word, window, "why")


def masked(revision):
    return "".join("_" if id == UNK else VOCABULARY.words[id] for id in revision.masked_ids)


@pytest.mark.parametrize(
    ("operator", "expected"),
    {
        IF: (1, 9, 2, 3),
        IB: (1, 2, 9, 3),
        REP: (1, 9, 3),
        DC: (1, 3),
        DF: (2, 3),
        DB: (1, 2),
        SKIP: (1, 2, 3),
    }.items(),
)
def test_table_1(operator, expected):
    assert Operation([1, 2, 3], operator, 1, 0).apply(9 if operator in WRITERS else None) == expected


@pytest.mark.parametrize(
    ("operator", "expected"),
    {
        REP: [(REP, 3)],
        DC: [(IF, 3), (IB, 2)],
        DF: [(IF, 2), (IB, 1)],
        DB: [(IF, 4), (IB, 3)],
        IF: [],
        SKIP: [],
    }.items(),
)
def test_table_2_at_position_3(operator, expected):
    inverses = Operation(range(7), operator, 3, 1).inverses(9 if operator in WRITERS else None, 0)
    assert [(inverse.operator, inverse.position) for inverse in inverses] == expected
    assert all(inverse.style == 0 for inverse in inverses)


@pytest.mark.parametrize("operator", [REP, *DELETERS])
@pytest.mark.parametrize("sentence", [(1, 2), (1, 2, 3, 4)])
def test_every_inverse_restores_the_sentence_even_at_its_edges(operator, sentence):
    operations = [Operation(sentence, operator, position, 1) for position in range(len(sentence))]
    for operation in filter(lambda operation: operation.possible, operations):
        inverses = operation.inverses(9 if operator is REP else None, 0)
        assert {inverse.apply(operation.removed) for inverse in inverses} == {sentence}


@pytest.mark.parametrize(("ids", "operator", "position"), [([1, 2], DF, 0), ([1, 2], DB, 1), ([1], DC, 0)])
def test_deletions_neither_run_off_the_edge_nor_empty_the_sentence(ids, operator, position):
    assert not Operation(ids, operator, position, 0).possible


@pytest.mark.parametrize(
    ("operator", "window", "expected"),
    [
        (REP, 1, "ab___fg"),
        (SKIP, 1, "ab___fg"),
        (IF, 1, "ab___efg"),
        (IB, 1, "abc___fg"),
        (DC, 1, "abcefg"),
        (REP, 0, "abc_efg"),
        (REP, 5, "_______"),
    ],
)
def test_the_window_is_masked_but_not_after_a_deletion(operator, window, expected):
    revision = revision_of("abcdefg")
    operate(revision, operator, 3, window)
    assert masked(revision) == expected
    assert revision.options == [position for position, letter in enumerate(expected) if letter != "_"]


def test_masks_move_with_their_words():
    revision = revision_of("abcdefg")
    operate(revision, REP, 5)
    operate(revision, DC, 1)
    assert masked(revision) == "acd___"
    operate(revision, IF, 0)
    assert masked(revision) == "__cd___"


def test_steps_that_touch_become_one_edit_with_the_evidence_of_both():
    revision = revision_of("abcde")
    operate(revision, DF, 2)
    operate(revision, REP, 1)
    operate(revision, IB, 3)
    draft = revision.draft()
    assert draft.edits == (
        WordEdit(1, 3, ("x",), ('DF at "c" -b (why)', 'Rep at "c" -c +x (why)')),
        WordEdit(5, 5, ("x",), ('IB at "e" +x (why)',)),
    )
    assert draft.steps == ('DF at "c" -b: a c d e', 'Rep at "c" -c +x: a x d e', 'IB at "e" +x: a x d e x')


@settings(max_examples=60)
@given(
    st.text("abcdz", min_size=1, max_size=6),
    st.lists(st.tuples(st.sampled_from(Operator), st.integers(0, 6)), max_size=8),
)
def test_any_allowed_steps_give_edits_that_spare_locked_and_unknown_words(letters, steps):
    revision = revision_of(letters, locked="a")
    for operator, position in steps:
        if revision.allows(Operation(revision.ids, operator, position, 1)):
            operate(revision, operator, position, window=0)
    edits = revision.draft().edits
    assert VOCABULARY.encode(apply_edits(tuple(letters), edits)) == revision.ids != []
    for edit in edits:
        assert edit.evidence
        assert not set(letters[edit.start : edit.end]) & {"a", "z"}
        assert letters[max(edit.start - 1, 0) : edit.end + 1] != "aa"
