"""Whether a new word keeps company with a sentence's topic in real sentences: soup is hot, and not moist."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from restyle.models.graft.core.concordance import Concordance
from restyle.models.graft.core.edits import Edits, Problem
from restyle.models.graft.core.lexicon import COMMON, STYLED, Lexicon

_REACH = 4  # words on each side
_USES = 2000  # of a word, that are looked at
_MOST = 1.5  # nats that one pair of words can count for, either way


class Company:
    def __init__(self, lexicon: Lexicon, concordances: Sequence[Concordance]) -> None:
        self._lexicon, self._concordances = lexicon, concordances
        self._telling = (lexicon.surprisal > COMMON).tolist()
        self._neighbours = lru_cache(4000)(self._find_neighbours)
        self._affinity = lru_cache(200_000)(self._weigh_pair)

    def of(self, problem: Problem, edits: Edits) -> float:
        sentence, lean = problem.sentence, self._lexicon.lean(problem.source, problem.target)
        return sum(
            self._affinity(word, topic, problem.target)
            for start, end, new in edits
            for topic in (*sentence[max(start - _REACH, 0) : start], *sentence[end : end + _REACH])
            if self._telling[topic] and lean[topic] < STYLED
            for word in new
            if self._telling[word]
        )

    def _weigh_pair(self, word: int, topic: int, style: int) -> float:
        """Pointwise mutual information, smoothed so that a pair too rare to expect counts for nothing."""
        concordance, neighbours = self._concordances[style], self._neighbours(word, style)
        first, last = neighbours.searchsorted([topic, topic + 1])
        expected = len(neighbours) * len(concordance.uses(topic)) / len(concordance.text)
        return max(-_MOST, min(math.log((last - first + 1) / (expected + 1)), _MOST))

    def _find_neighbours(self, word: int, style: int) -> np.ndarray:
        return np.sort(self._concordances[style].around(word, _REACH, _USES))
