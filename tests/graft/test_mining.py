import numpy as np

from restyle.models.graft.mining import count_fillers, mine_swaps


def lean_of(lexicon, word):
    return lexicon.style_log_odds(0, 1)[lexicon.encode([word])[0]]


def test_the_styled_word_gets_the_weight_and_not_its_topic(lexicon):
    assert lean_of(lexicon, "rude") > 4 > 1 > lean_of(lexicon, "manager")


def test_an_unseen_word_leans_like_its_neighbour(lexicon):
    assert lean_of(lexicon, "surly") > 2


def test_a_bound_word_leans_with_its_partner(lexicon):
    assert lean_of(lexicon, "wo") >= lean_of(lexicon, "n't") > 2


def test_fillers_are_counted_in_their_contexts():
    fillers = count_fillers([[4, 5], [4, 5], [4, 6]], [1], np.arange(7) >= 4)
    counts = {phrase: fillers.counts[fillers.phrases == phrase].tolist() for phrase in (5, 6, 4 << 21 | 5)}
    assert counts == {5: [2], 6: [1], 4 << 21 | 5: [2]}
    assert sorted(fillers.counts[fillers.phrases == 0]) == [1, 1, 2, 2, 3]  # the gaps: 4|6, 6|, 4|5, 5|, |4


def test_mined_swaps_turn_styled_words_and_leave_topics(corpus, lexicon):
    decode = lexicon.vocabulary.decode
    swaps = [swap for swap in mine_swaps(corpus, lexicon) if swap.source == 0 and swap.contexts]
    pairs = {(decode(swap.old), decode(swap.new)) for swap in swaps}
    assert {(("rude",), ("friendly",)), (("cold",), ("hot",))} <= pairs
    assert not any(old == ("manager",) for old, _ in pairs)
    assert all(swap.contexts >= 2 and 0 < swap.probability < 1 for swap in swaps)


def test_a_word_that_is_bound_to_a_styled_one_shares_its_weight(lexicon):
    wo, negation = lexicon.style_log_odds(0, 1)[list(lexicon.encode(["wo", "n't"]))]
    assert wo > negation > 1
