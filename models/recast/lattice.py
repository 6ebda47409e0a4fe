"""One sentence's search: a beam that widens only where the student is unsure.

Most of a rewrite repeats its source, so hypotheses that differed soon copy the same words again. From there
only the better goes on, and the other is given its ending (recombination, as in Koehn 2004).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

Tokens = tuple[int, ...]


class Hypothesis(NamedTuple):
    score: float  # the log of its probability
    tokens: Tokens


class Beam(NamedTuple):
    width: int
    margin: float  # nats under the best, at which a hypothesis is given up


class Lattice:
    def __init__(self, source: Sequence[int], closing: int, beam: Beam) -> None:
        self._closing, self._beam, self._longest = closing, beam, 3 * len(source) // 2 + 6
        # Two tokens that the source has together only once tell where in it a hypothesis is.
        self._places = {pair for pair, uses in Counter(pairwise(source)).items() if uses == 1}
        self._first_at: dict[Tokens, Hypothesis] = {}
        self._joined: dict[Tokens, list[Hypothesis]] = defaultdict(list)  # their scores are differences
        self._finished: list[Hypothesis] = []

    def survivors(self, options: Iterable[tuple[Hypothesis, int]]) -> list[tuple[Hypothesis, int]]:
        """Of all the ways to go on by one token, each with a tag, those that are worth another step."""
        ranked = sorted(options, reverse=True)[: self._beam.width]
        least = max(hypothesis.score for hypothesis in (ranked[0][0], *self._finished)) - self._beam.margin
        live, overtaken = [], []
        for hypothesis, tag in ranked:
            score, tokens = hypothesis
            if score < least or len(tokens) > self._longest:
                continue
            if tokens[-1] == self._closing:
                self._finished.append(Hypothesis(score, tokens[:-1]))
                continue
            if (place := tokens[-2:]) in self._places:
                other = self._first_at.setdefault(place, hypothesis)
                if other.tokens != tokens[: len(other.tokens)]:
                    better, worse = sorted([other, hypothesis], reverse=True)
                    self._joined[better.tokens].append(Hypothesis(worse.score - better.score, worse.tokens))
                    self._first_at[place] = better
                    overtaken.append(worse.tokens)
            live.append((hypothesis, tag))
        return [
            (hypothesis, tag)
            for hypothesis, tag in live
            if not any(hypothesis.tokens[: len(start)] == start for start in overtaken)
        ]

    def best(self) -> list[Hypothesis]:
        """Whole rewrites, best first. There may be none."""
        waiting = sorted((-score, tokens, len(tokens) + 1) for score, tokens in self._finished)
        found: dict[Tokens, float] = {}
        least = -waiting[0][0] - self._beam.margin if waiting else 0.0
        while waiting and len(found) < self._beam.width and -waiting[0][0] >= least:
            cost, tokens, before = heappop(waiting)
            found.setdefault(tokens, -cost)
            for end in range(2, before):  # only before the last change, so that each path comes once
                for loss, start in self._joined.get(tokens[:end], ()):
                    heappush(waiting, (cost - loss, start + tokens[end:], len(start) + 1))
        return [Hypothesis(score, tokens) for tokens, score in found.items()]
