from restyle.models.graft.core.edits import Swap
from restyle.models.graft.core.given import WordPair, lessons_of, with_swaps_of


def lessons(lexicon, *pairs):
    return list(
        lessons_of([WordPair(*(tuple(side.split()) for side in own), 0, 1) for own in pairs], lexicon)
    )


def test_a_pair_is_a_lesson_only_if_the_editor_could_write_it(lexicon, parse):
    found = lessons(
        lexicon,
        ("the soup was cold .", "the soup was hot ."),
        ("the soup was cold .", "the soup was piping ."),
        ("the soup was cold .", "the soup was cold"),
    )
    assert found == [parse("the soup was cold .", (3, 4, "hot"))]


def test_the_pairs_swaps_outweigh_mined_ones(lexicon):
    cold, hot, friendly = (lexicon.encode([word]) for word in ("cold", "hot", "friendly"))
    given = lessons(lexicon, *[("soup is cold", "soup is hot")] * 6)
    swaps = with_swaps_of(given, [Swap(0, 1, cold, friendly, 1.0, 9), Swap(1, 0, hot, cold, 1.0, 9)])
    assert {swap[2:4]: swap.probability for swap in swaps} == {
        (cold, friendly): 0.25,
        (cold, hot): 0.75,
        (hot, cold): 1,
    }
