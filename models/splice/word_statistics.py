"""Words' rarity, style, topics and co-occurrence, in clauses of any style."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from restyle.models.splice.clauses import Letters, letters_of, ngrams_of
from restyle.nn.lexicon import Lexicon
from restyle.nn.vocabulary import UNK
from restyle.text.words import Words

_INFORMATIVE_FROM = 3.5  # nats of surprisal
_CACHE_SIZE = 50_000


class WordStatistics:
    def __init__(self, lexicon: Lexicon, clauses: Sequence[Words]) -> None:
        self._lexicon, self._vectors = lexicon, lexicon.vectors.numpy().copy()
        self._vectors[UNK] = 0
        self._information = (lexicon.surprisal - _INFORMATIVE_FROM).clip(0.2, 3.5)
        self.dimensions, self._clauses = self._vectors.shape[1], len(clauses)
        self._trigrams = {ngram for words in clauses for ngram in ngrams_of(letters_of(words), 3)}
        self._postings: dict[str, set[int]] = defaultdict(set)
        for number, words in enumerate(clauses):
            for word in words:
                self._postings[word].add(number)
        self.topic = lru_cache(_CACHE_SIZE)(self._topic)
        self.pmi = lru_cache(_CACHE_SIZE)(self._pmi)
        self.similarity = lru_cache(_CACHE_SIZE)(self._similarity)

    def information(self, word: str) -> float:
        """How much a word says, by its rarity."""
        return float(self._information[self._lexicon.encode([word])[0]])

    def style_log_odds(self, words: Words, style: int, other: int) -> float:
        """The greatest of the words' log-odds for `style`; -1 at least."""
        ids = list(self._lexicon.encode(words))
        return float(self._lexicon.style_log_odds(style, other)[ids].max(initial=-1))

    def unseen_trigrams(self, letters: Letters) -> set[Letters]:
        return set(ngrams_of(letters, 3)) - self._trigrams

    def _topic(self, words: Words) -> np.ndarray:
        ids = list(self._lexicon.encode(words))
        total = self._information[ids] @ self._vectors[ids]
        return total / (np.linalg.norm(total) + 1e-9)

    def _similarity(self, word: str, other: str) -> float:
        return float(self.topic((word,)) @ self.topic((other,)))

    def _pmi(self, word: str, other: str) -> float:
        """Pointwise mutual information of two words' being in one clause, smoothed."""
        first, second = self._postings.get(word, set()), self._postings.get(other, set())
        return math.log((len(first & second) + 0.3) / (len(first) * len(second) / self._clauses + 0.3))
