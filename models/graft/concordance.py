"""One style's training sentences, indexed by every phrase in them: where an edit's evidence comes from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from struct import pack

import numpy as np

from restyle.models.graft.edits import MAX_SPAN
from restyle.nn.lexicon import Sentence
from restyle.nn.vocabulary import BOS, EOS

_DEPTH = MAX_SPAN + 2  # a phrase and a word on each side
_COMPARED = 5


class Concordance:
    """A suffix array: `order` sorts the places in `text` by the words that follow."""

    def __init__(self, text: np.ndarray, order: np.ndarray) -> None:
        self.text, self.order = text, order
        self._bytes = text.astype(">u4").tobytes()  # big-endian, so that bytes compare as the ids do
        self._places, self._words = order.data, text.data
        self._firsts = [0, *np.bincount(text).cumsum().tolist()]  # where each word's part of `order` begins
        self._starts = [*np.flatnonzero(text == BOS).tolist(), len(text)]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Concordance":
        text = np.array([word for sentence in sentences for word in (BOS, *sentence, EOS)], np.int32)
        padded = np.pad(text, (0, _DEPTH))
        order = np.lexsort([padded[offset : offset + len(text)] for offset in reversed(range(_DEPTH))])
        return cls(text, order.astype(np.int32))

    def matches(self, phrase: Sentence) -> range:
        """The part of `order` whose places begin with the phrase."""
        if not phrase:
            return range(len(self.order))
        if (word := phrase[0]) + 1 >= len(self._firsts):
            return range(0)
        uses, wanted = range(*self._firsts[word : word + 2]), pack(f">{len(phrase)}I", *phrase)
        text, size = self._bytes, len(wanted)

        def following(place: int) -> bytes:
            return text[4 * place : 4 * place + size]

        first = bisect_left(self._places, wanted, uses.start, uses.stop, key=following)
        if first == uses.stop or following(self._places[first]) != wanted:
            return range(0)
        return range(first, bisect_right(self._places, wanted, first, uses.stop, key=following))

    def count(self, phrase: Sentence) -> int:
        return len(self.matches(phrase))

    def examples(self, sentence: Sentence, start: int, end: int, count: int) -> list[int]:
        """Numbers of sentences that have `sentence[start:end]`, beside the same neighbours if any do."""
        padded, words = (BOS, *sentence, EOS), set(sentence)
        for left, right in ((1, 1), (1, 0), (0, 1), (0, 0)):
            phrase = padded[start + 1 - left : end + 1 + right]
            if phrase and (found := self.matches(phrase)):
                places = (self._places[index] for index in found[:: len(found) // _COMPARED + 1])
                numbers = dict.fromkeys(bisect_right(self._starts, place) - 1 for place in places)
                return sorted(numbers, key=lambda number: -self._overlap(number, words))[:count]
        return []

    def _overlap(self, number: int, words: set[int]) -> float:
        """Ids grow with rarity, so a shared topic word counts for more than a shared "the"."""
        other = self._words[self._starts[number] : self._starts[number + 1]]
        return sum(map(int.bit_length, words.intersection(other))) - len(other) / 2
