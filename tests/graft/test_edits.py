from hypothesis import given
from hypothesis import strategies as st

from restyle.models.graft.concordance import Concordance
from restyle.models.graft.edits import Edit, clash, edited, undoing

WORDS = st.lists(st.integers(4, 7), max_size=3).map(tuple)
SENTENCES = st.lists(st.integers(4, 7), min_size=1, max_size=8).map(tuple)


@given(SENTENCES, st.lists(st.tuples(st.integers(0, 8), st.integers(0, 3), WORDS)))
def test_undoing_gives_the_sentence_back(sentence, offers):
    edits = []
    for start, width, new in offers:
        edit = Edit(start, start + width, new)
        if edit.end <= len(sentence) and not any(clash(edit, other) for other in edits):
            edits.append(edit)
    edits = tuple(sorted(edits))
    assert edited(edited(sentence, edits), undoing(sentence, edits)) == sentence


def test_neighbouring_words_may_both_be_replaced():
    assert not clash(Edit(0, 1, (4,)), Edit(1, 2, (5,)))
    assert clash(Edit(0, 2, (4,)), Edit(1, 2, (5,)))
    assert clash(Edit(1, 1, (4,)), Edit(1, 1, (5,)))


@given(st.lists(SENTENCES, min_size=1, max_size=8), WORDS.filter(bool))
def test_the_concordance_finds_every_use_of_a_phrase(sentences, phrase):
    uses = sum(s[at : at + len(phrase)] == phrase for s in sentences for at in range(len(s)))
    assert len(Concordance.of(sentences).matches(phrase)) == uses


def test_evidence_has_the_same_neighbours_if_any_has():
    concordance = Concordance.of([(9, 5, 9), (4, 5, 9), (8, 4, 5, 6), (4, 6)])
    assert concordance.examples((4, 5, 6), 1, 2, 3) == [2]
    assert concordance.examples((4, 5, 7), 1, 2, 3) == [1, 2]
    assert concordance.examples((4, 6), 1, 1, 3) == [3]  # for a deletion, the words that it brings together
    assert concordance.examples((4, 7), 1, 2, 3) == []
