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
_SMOOTHING = 0.1  # the vote of a neighbour with no style, so that faint similarities come to nothing
_LEAST_SIMILARITY = 0.35  # a shared first syllable is not enough
_STEM = 3  # letters
_CACHE_SIZE = 20_000  # words


class Spellings:
    """Reads an unknown word as a known one, if those spelt most like it show a style by `least_log_odds`."""

    def __init__(self, lexicon: Lexicon, least_log_odds: float) -> None:
        self._lexicon, self._least_log_odds = lexicon, least_log_odds
        self._nearest_known = lru_cache(_CACHE_SIZE)(self._find_nearest_known)

    def encode(self, words: Words) -> Sentence:
        known = zip(words, self._lexicon.encode(words), strict=True)
        return tuple(self._nearest_known(word) if id == UNK and word.isalpha() else id for word, id in known)

    def misspells(self, words: Words, edit: Edit) -> bool:
        """Whether it writes a form of what another word was read as, such as "finden" for "sendest"."""
        known, old = self._lexicon.vocabulary, words[edit.start : edit.end]
        readings = zip(old, known.decode(self.encode(old)), strict=True)
        stems = {read[:_STEM] for word, read in readings if read[:_STEM] != word[:_STEM]}
        return any(word[:_STEM] in stems for word in known.decode(edit.new))

    def _find_nearest_known(self, word: str) -> int:
        similarity = self._similarity(word)
        nearest = np.argsort(-similarity, kind="stable")[:_NEIGHBOURS]
        votes = (
            similarity[nearest] ** 2 * self._lexicon.counts.numpy()[nearest].clip(max=_TRUSTED_USES) ** 0.5
        )
        weights = votes[:, None] * self._lexicon.weights.numpy()[nearest]  # [neighbours, S]
        together = weights.sum(0) / (votes.sum() + _SMOOTHING)
        best = int(nearest[(weights[:, together.argmax()] - weights[:, together.argmin()]).argmax()])
        return (
            best if np.ptp(together) >= self._least_log_odds and similarity[best] > _LEAST_SIMILARITY else UNK
        )

    def _similarity(self, word: str) -> np.ndarray:
        """[N] cosines between sets of character n-grams, each weighted by its IDF."""
        postings, lengths = self._index
        products, squares = np.zeros(len(lengths)), 0.0
        for words in (postings.get(ngram, []) for ngram in _ngrams(word)):
            square = _idf(words, len(lengths)) ** 2
            products[words] += square
            squares += square
        return products / (lengths * squares**0.5).clip(min=1e-9)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], np.ndarray]:
        """The words that have each n-gram, and the length [N] of each word's vector."""
        words, postings = self._lexicon.vocabulary.words, defaultdict(list)
        for number, word in enumerate(words[len(SPECIALS) :], len(SPECIALS)):
            for ngram in _ngrams(word):
                postings[ngram].append(number)
        squares = np.zeros(len(words))
        for ids in postings.values():
            squares[ids] += _idf(ids, len(words)) ** 2
        return dict(postings), squares**0.5


def _ngrams(word: str) -> list[str]:
    """Of three and four letters, without accents, and with a space at each end of the word."""
    plain = "".join(
        letter for letter in unicodedata.normalize("NFD", f" {word} ") if not unicodedata.combining(letter)
    )
    ngrams = (plain[start : start + size] for size in (3, 4) for start in range(len(plain) - size + 1))
    return list(dict.fromkeys(ngrams))


def _idf(postings: list[int], words: int) -> float:
    return 1 + math.log(words / max(len(postings), 1))
