"""What splice knows of words, in clauses of any style."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from restyle.models.splice.clauses import Letters, letters_of, runs_of
from restyle.nn.lexicon import Lexicon
from restyle.nn.vocabulary import UNK
from restyle.text.words import Words

_TELLING_FROM = 3.5  # nats of surprisal
_REMEMBERED = 50_000


class Knowledge:
    def __init__(self, lexicon: Lexicon, clauses: Sequence[Words]) -> None:
        self._lexicon, self._vectors = lexicon, lexicon.vectors.numpy().copy()
        self._vectors[UNK] = 0
        self._tellings = (lexicon.surprisal - _TELLING_FROM).clip(0.2, 3.5)
        self.dimensions, self._clauses = self._vectors.shape[1], len(clauses)
        self._runs = {run for words in clauses for run in runs_of(letters_of(words), 3)}
        self._holders: dict[str, set[int]] = defaultdict(set)
        for number, words in enumerate(clauses):
            for word in words:
                self._holders[word].add(number)
        self.topic = lru_cache(_REMEMBERED)(self._topic)
        self.attraction = lru_cache(_REMEMBERED)(self._attraction)
        self.likeness = lru_cache(_REMEMBERED)(self._likeness)

    def telling(self, word: str) -> float:
        """How much a word says, by its rarity."""
        return float(self._tellings[self._lexicon.encode([word])[0]])

    def style_log_odds(self, words: Words, style: int, other: int) -> float:
        """Of the word that leans most to `style`, in log-odds; -1 at least."""
        return float(
            self._lexicon.style_log_odds(style, other)[list(self._lexicon.encode(words))].max(initial=-1)
        )

    def unseen_runs(self, letters: Letters) -> set[Letters]:
        return set(runs_of(letters, 3)) - self._runs

    def _topic(self, words: Words) -> np.ndarray:
        ids = list(self._lexicon.encode(words))
        total = self._tellings[ids] @ self._vectors[ids]
        return total / (np.linalg.norm(total) + 1e-9)

    def _likeness(self, word: str, other: str) -> float:
        return float(self.topic((word,)) @ self.topic((other,)))

    def _attraction(self, word: str, other: str) -> float:
        """The log of how much more often than by chance two words share a clause."""
        first, second = (self._holders.get(own, set()) for own in (word, other))
        return math.log((len(first & second) + 0.3) / (len(first) * len(second) / self._clauses + 0.3))
