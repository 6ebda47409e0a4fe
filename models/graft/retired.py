"""Three terms that are no longer in the score, for the model folders that were made with them.

Such a folder must go on giving the same rewrites. Nothing else uses this file.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from restyle.models.graft.concordance import Concordance
from restyle.models.graft.content import Content
from restyle.models.graft.edits import EditProblem, Edits
from restyle.nn.lexicon import COMMON, STYLED, Lexicon, Sentence
from restyle.nn.vocabulary import BOS, EOS

_REACH = 4  # words on each side
_TURNED = 3  # words that an insertion can turn, as a negation does
_USES = 2000  # of a word, that are looked at
_MOST = 1.5  # nats that one pair of words can count for, either way


class RetiredTerms:
    def __init__(
        self, weights: Mapping[str, float], lexicon: Lexicon, concordances: Sequence[Concordance]
    ) -> None:
        self._weights, self._lexicon, self._concordances = weights, lexicon, concordances
        self._neutrality = Content(lexicon, concordances).neutrality
        self._telling = (lexicon.surprisal > COMMON).tolist()
        self._neighbours = lru_cache(4000)(self._find_neighbours)
        self._affinity = lru_cache(200_000)(self._weigh_pair)

    def __call__(self, problem: EditProblem, edits: Edits, output: Sentence) -> float:
        """Their weighted sum."""
        weights, neutrality = self._weights, self._neutrality(problem.source, problem.target)
        has_company = weights["company"] and self._concordances  # which an export leaves out
        total = weights["company"] * self._company(problem, edits) if has_company else 0.0
        for start, end, new in edits:
            turned = problem.sentence[start : end + _TURNED * (start == end)]
            total -= weights["bolted_on"] * min(map(neutrality.__getitem__, turned), default=1)
            total -= weights["repeated"] * sum(output.count(word) > 1 for word in new if self._telling[word])
        return total

    def _company(self, problem: EditProblem, edits: Edits) -> float:
        """Whether the new words stand near the topic's in real sentences: soup is hot, and not moist."""
        sentence, log_odds = problem.sentence, self._lexicon.style_log_odds(problem.source, problem.target)
        return sum(
            self._affinity(word, topic, problem.target)
            for start, end, new in edits
            for topic in (*sentence[max(start - _REACH, 0) : start], *sentence[end : end + _REACH])
            if self._telling[topic] and log_odds[topic] < STYLED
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
        concordance, steps = self._concordances[style], np.arange(1, _REACH + 1)
        uses = concordance.uses(word)
        places = concordance.order[uses.start : uses.stop : len(uses) // _USES + 1]
        sides = concordance.text.take(places[:, None, None] + np.stack([-steps, steps]), mode="clip")
        return np.sort(sides[((sides == BOS) | (sides == EOS)).cumsum(2) == 0])
