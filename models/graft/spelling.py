"""An unknown word is often another form of a styled one, or a misspelling. N: known words, S: styles."""

import math
import unicodedata
from collections import defaultdict
from functools import cached_property, lru_cache

import numpy as np

from restyle.models.graft.edits import Edit
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.vocabulary import SPECIALS, UNK
from restyle.text.words import Words

_NEIGHBOURS = 8
_TRUSTED_USES = 5  # from which more uses make a word's weights no surer
_DOUBT = 0.1  # the vote of a neighbour with no style, so that faint likenesses come to nothing
_LEAST_LIKENESS = 0.35  # a shared first syllable is not enough
_STEM = 3  # letters
_REMEMBERED = 20_000  # words


class Spellings:
    """Reads an unknown word as a known one, if the words spelt most like it lean by `least_lean` together."""

    def __init__(self, lexicon: Lexicon, least_lean: float) -> None:
        self._lexicon, self._least_lean = lexicon, least_lean
        self._stand_in = lru_cache(_REMEMBERED)(self._find_stand_in)

    def encode(self, words: Words) -> Sentence:
        known = zip(words, self._lexicon.encode(words), strict=True)
        return tuple(self._stand_in(word) if own == UNK and word.isalpha() else own for word, own in known)

    def misspells(self, words: Words, edit: Edit) -> bool:
        """Whether it writes a form of a stand-in for another word, as "finden" would be for "sendest"."""
        known, old = self._lexicon.vocabulary, words[edit.start : edit.end]
        stand_ins = zip(old, known.decode(self.encode(old)), strict=True)
        stems = {own[:_STEM] for word, own in stand_ins if own[:_STEM] != word[:_STEM]}
        return any(word[:_STEM] in stems for word in known.decode(edit.new))

    def _find_stand_in(self, word: str) -> int:
        likeness = self._likeness(word)
        nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        votes = likeness[nearest] ** 2 * self._lexicon.counts.numpy()[nearest].clip(max=_TRUSTED_USES) ** 0.5
        weights = votes[:, None] * self._lexicon.weights.numpy()[nearest]  # [neighbours, S]
        together = weights.sum(0) / (votes.sum() + _DOUBT)
        best = int(nearest[(weights[:, together.argmax()] - weights[:, together.argmin()]).argmax()])
        return best if np.ptp(together) >= self._least_lean and likeness[best] > _LEAST_LIKENESS else UNK

    def _likeness(self, word: str) -> np.ndarray:
        """[N] cosines between sets of letter runs, each weighted by its rarity."""
        holders, lengths = self._index
        products, squares = np.zeros(len(lengths)), 0.0
        for own in (holders.get(run, []) for run in _runs_of(word)):
            square = _rarity(own, len(lengths)) ** 2
            products[own] += square
            squares += square
        return products / (lengths * squares**0.5).clip(min=1e-9)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], np.ndarray]:
        """The words that have each run, and the length [N] of each word's vector."""
        words, holders = self._lexicon.vocabulary.words, defaultdict(list)
        for number, word in enumerate(words[len(SPECIALS) :], len(SPECIALS)):
            for run in _runs_of(word):
                holders[run].append(number)
        squares = np.zeros(len(words))
        for own in holders.values():
            squares[own] += _rarity(own, len(words)) ** 2
        return dict(holders), squares**0.5


def _runs_of(word: str) -> list[str]:
    """Of three and four letters, without accents, and with a space at each end of the word."""
    plain = "".join(
        own for own in unicodedata.normalize("NFD", f" {word} ") if not unicodedata.combining(own)
    )
    runs = (plain[start : start + size] for size in (3, 4) for start in range(len(plain) - size + 1))
    return list(dict.fromkeys(runs))


def _rarity(holders: list[int], words: int) -> float:
    return 1 + math.log(words / max(len(holders), 1))
