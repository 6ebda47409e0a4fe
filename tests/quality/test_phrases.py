import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from restyle.nn.vocabulary import BOS, EOS
from restyle.quality.phrases import Phrases

sentences = st.lists(st.lists(st.integers(10, 14), max_size=6), min_size=1, max_size=8)


def trigrams(sentence):
    padded = [BOS, BOS, *sentence, EOS]
    return list(zip(padded, padded[1:], padded[2:], strict=False))


@given(sentences, sentences)
def test_uses_are_the_counts_of_trigrams_whatever_else_is_asked(corpus, asked):
    phrases, known = Phrases.of(corpus), [trigram for ids in corpus for trigram in trigrams(ids)]
    together = phrases.usage(asked)
    assert [usage.uses for usage in together] == [[known.count(t) for t in trigrams(ids)] for ids in asked]
    assert together == [phrases.usage([ids])[0] for ids in asked]


def test_a_word_is_likelier_where_the_corpus_has_it():
    phrases = Phrases.of([[10, 11, 12]] * 50 + [[13, 14]] * 50)
    chances = {word: np.exp(phrases.usage([[10, 11, word]])[0].log_probability[2]) for word in range(10, 15)}
    assert chances[12] > 0.9
    assert sum(chances.values()) == pytest.approx(1, abs=0.05)
