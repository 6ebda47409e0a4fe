"""Ways to turn a clause: another phrase in one place, another ending, or a real clause on its topic."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from restyle.models.splice.clauses import EDGE
from restyle.models.splice.phrase_table import ALONE, PhraseTable, place_of, spans_of
from restyle.models.splice.style_classifier import StyleClassifier
from restyle.models.splice.word_statistics import WordStatistics
from restyle.text.words import Words, trimmed

_PLAINLY = 1.0  # log-odds for the target, of a clause that is offered whole or as an ending
_LONGEST_OFFERED, _LONGEST_ENDING = 7, 12  # words, of a real clause and of what an ending replaces
_COMMONEST, _ENDINGS = 250, 15  # clauses that may be an ending, and how many are tried at each place
_FREQUENCY_WEIGHT = 0.12  # what the log of an ending's uses adds to its similarity
_CLAUSES, _SWAPS, _FILLERS = 30, 20, 6
_PLACES, _PHRASES = 40, 30  # that a swap is reckoned from
_SMOOTHING = 2  # uses that went to something else, so that what is seldom seen stays unlikely


class Cut(NamedTuple):
    start: int
    end: int
    new: Words

    def made_in(self, words: Words) -> Words:
        return words[: self.start] + self.new + words[self.end :]


class Proposer:
    """For one direction."""

    def __init__(
        self,
        statistics: WordStatistics,
        classifier: StyleClassifier,
        tables: Sequence[PhraseTable],
        source: int,
        target: int,
    ) -> None:
        self._statistics, self._source, self._target = statistics, tables[source], tables[target]
        offered = [
            clause
            for clause in self._target.clauses
            if len(clause.words) <= _LONGEST_OFFERED
            and classifier.odds(clause.words, target, source) > _PLAINLY
        ]
        self._offered = [clause.words for clause in offered]  # the commonest first
        self._topics = np.array([*map(statistics.topic, self._offered)]).reshape(-1, statistics.dimensions)
        self._priors = _FREQUENCY_WEIGHT * np.log([clause.uses for clause in offered[:_COMMONEST]])
        self.swaps = lru_cache(20_000)(self._swaps)
        self._usual = lru_cache(20_000)(self._usual_phrases)

    def cuts(self, words: Words) -> list[Cut]:
        """Each as small as can be."""
        return list(dict.fromkeys(Cut(*trimmed(words, *cut)) for cut in self._cuts(words)))

    def _cuts(self, words: Words) -> Iterator[Cut]:
        for start, end in spans_of(words):
            news = [*self.swaps(words[start:end])][:_SWAPS]
            if end - start <= 1 and end < len(words):
                news += [*self._usual(place_of(words, start, end))][:_FILLERS]
            yield from (Cut(start, end, new) for new in news)
        topic = self._statistics.topic(words)
        for start in range(max(len(words) - _LONGEST_ENDING, 0), len(words)):
            similarity = self._topics[:_COMMONEST] @ (self._statistics.topic(words[start:]) + topic / 2)
            news = self._likeliest(similarity + self._priors, _ENDINGS)
            news += [*self._usual((words[start - 1], EDGE))][:_ENDINGS] if start else []
            yield from (Cut(start, len(words), new) for new in news)
        yield from (Cut(0, len(words), new) for new in self._likeliest(self._topics @ topic, _CLAUSES))

    def _likeliest(self, scores: np.ndarray, count: int) -> list[Words]:
        return [self._offered[row] for row in np.argsort(-scores, kind="stable")[:count]]

    def _usual_phrases(self, place: tuple[str, str]) -> dict[Words, float]:
        """The target style's commonest there, with their probabilities."""
        phrases = self._target.phrases_in(place)
        total = phrases.total() + _SMOOTHING
        return {phrase: uses / total for phrase, uses in phrases.most_common(_PHRASES)}

    def _swaps(self, old: Words) -> dict[Words, float]:
        """p(new | old), summed over the places that the two share, likeliest first."""
        places, found = self._source.places_of(old) if old else Counter(), Counter[Words]()
        total = places.total() + _SMOOTHING
        for place, uses in places.most_common(_PLACES):
            for new, share in self._usual(place).items() if place != ALONE else ():
                found[new] += uses / total * share  # type: ignore[assignment]
        return dict(found.most_common(_PHRASES))
