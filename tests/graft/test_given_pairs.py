from restyle.models.graft.edits import Swap
from restyle.models.graft.given_pairs import (
    WordPair,
    examples_of,
    replacements_in,
    with_swaps_of,
    word_by_word,
)
from restyle.models.graft.precedents import Precedents
from restyle.models.graft.scoring import CandidateRewrite


def examples(lexicon, *pairs):
    return list(
        examples_of([WordPair(*(tuple(side.split()) for side in pair), 0, 1) for pair in pairs], lexicon)
    )


def test_a_pair_is_an_example_only_if_the_editor_could_write_it(lexicon, parse):
    found = examples(
        lexicon,
        ("the soup was cold .", "the soup was hot ."),
        ("the soup was cold .", "the soup was piping ."),
        ("the soup was cold .", "the soup was cold"),
    )
    assert found == [parse("the soup was cold .", (3, 4, "hot"))]


def test_the_pairs_swaps_outweigh_mined_ones(lexicon):
    cold, hot, friendly = (lexicon.encode([word]) for word in ("cold", "hot", "friendly"))
    given = examples(lexicon, *[("soup is cold", "soup is hot")] * 6)
    swaps = with_swaps_of(given, [Swap(0, 1, cold, friendly, 1.0, 9), Swap(1, 0, hot, cold, 1.0, 9)])
    assert {swap[2:4]: swap.probability for swap in swaps} == {
        (cold, friendly): 0.25,
        (cold, hot): 0.75,
        (hot, cold): 1,
    }


def test_words_replaced_one_for_one_are_an_edit_each(parse):
    _, edits = parse("rude cold soup is here", (0, 2, "friendly hot"), (3, 5, "was"))
    assert word_by_word(edits) == parse("", (0, 1, "friendly"), (1, 2, "hot"), (3, 5, "was"))[1]


def test_a_replacement_needs_a_precedent_or_a_likeness(lexicon, parse):
    precedents = Precedents(replacements_in(examples(lexicon, ("soup is cold", "soup is hot"))), lexicon)
    allowed = [(0, 1, ""), (1, 2, "rude"), (4, 5, "hot")]
    problem, edits = parse("the surly staff was cold", *allowed[:2], (2, 3, "soup"), allowed[2])
    offered = [CandidateRewrite(edits, -1.0), CandidateRewrite(edits[2:3], -2.0)]
    assert precedents.without_guesses(problem.sentence, offered) == [
        CandidateRewrite(parse("", *allowed)[1], -1.0)
    ]
