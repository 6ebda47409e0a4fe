"""The real clauses of one style, and the phrases that stand in each place of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from restyle.models.splice.clauses import EDGE, Letters, letters_of
from restyle.models.splice.files import Clause
from restyle.text.words import Words

MAX_SPAN = 5

Place = tuple[str, str]  # the words on each side of a phrase
ALONE: Place = (EDGE, EDGE)


def place_of(words: Words, start: int, end: int) -> Place:
    return words[start - 1] if start else EDGE, words[end] if end < len(words) else EDGE


def spans_of(words: Words) -> Iterator[tuple[int, int]]:
    """Of 0 to MAX_SPAN words."""
    for start in range(len(words) + 1):
        yield from ((start, end) for end in range(start, min(start + MAX_SPAN, len(words)) + 1))


class PhraseTable:
    """A clause counts by the root of its uses, so that a few stock phrases do not drown the rest."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self._phrases: dict[Place, Counter[Words]] = defaultdict(Counter)
        self._places: dict[Words, Counter[Place]] = defaultdict(Counter)
        self._examples: dict[Words, str] = {}
        for words, _, uses, text in clauses:
            for start, end in spans_of(words):
                phrase, place = words[start:end], place_of(words, start, end)
                self._phrases[place][phrase] += uses**0.5
                self._places[phrase][place] += uses**0.5
                self._examples.setdefault(phrase, text)
        self._examples |= {clause.words: clause.text for clause in clauses}

    def phrases_in(self, place: Place) -> Counter[Words]:
        return self._phrases.get(place, Counter())

    def places_of(self, phrase: Words) -> Counter[Place]:
        return self._places.get(phrase, Counter())

    def example_of(self, phrase: Words) -> str | None:
        return self._examples.get(phrase)

    @cached_property
    def uses(self) -> Counter[Letters]:
        """Of each whole clause."""
        uses: Counter[Letters] = Counter()
        for clause in self.clauses:
            uses[letters_of(clause.words)] += clause.uses
        return uses
