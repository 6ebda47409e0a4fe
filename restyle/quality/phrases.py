"""Each style's counts of n-grams of one to three words, which are kept as hashes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from restyle.nn.vocabulary import BOS, EOS

_ORDERS = 3
_MOST = 1_500_000  # n-grams of one style; the commonest are kept
_BACK_OFF = (30.0, 8.0)  # how many uses a context of one word, and of two, needs to count for half


class Usage(NamedTuple):
    """Of each word of a sentence, and of its end."""

    log_probability: list[float]
    uses: list[int]  # of it with the two words before it


@dataclass(frozen=True)
class Phrases:
    """Of one style."""

    hashes: np.ndarray  # sorted
    counts: np.ndarray
    forgotten: np.ndarray | int = 0  # uses of the n-grams that were dropped from an export

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> Self:
        hashes, counts = np.unique(_ngrams(sentences), return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[:_MOST])
        return cls(hashes[kept], counts[kept].astype(np.int32))

    @cached_property
    def words(self) -> float:
        return (self.counts.sum() + self.forgotten) / _ORDERS

    def without_rare(self, fewest: int, vocabulary_size: int) -> Self:
        """N-grams that are seldom used can be chained back into their sentences. Single words stay."""
        return self._without(self.counts < fewest, vocabulary_size)

    def without_pairs(self, firsts: Collection[int], seconds: Collection[int], vocabulary_size: int) -> Self:
        """Without the n-grams that have one of `firsts` just before one of `seconds`, found by trial."""
        words = np.arange(vocabulary_size)
        words = words[self._uses(_hashes(words)) > 0]
        candidates, dropped = words[np.isin(words, list(seconds))], [np.zeros(0, np.int32)]
        for first in firsts:
            for second in candidates[self._uses(_hashes(first, candidates)) > 0]:
                for ngram in ((first, second), (words, first, second), (first, second, words)):
                    dropped.append((hashes := _hashes(*ngram))[self._uses(hashes) > 0])
        return self._without(np.isin(self.hashes, np.concatenate(dropped)), vocabulary_size)

    def _uses(self, hashes: np.ndarray) -> np.ndarray:
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.counts[places], 0)

    def _without(self, dropped: np.ndarray, vocabulary_size: int) -> Self:
        kept = ~dropped | np.isin(self.hashes, _hashes(np.arange(vocabulary_size)))
        return type(self)(self.hashes[kept], self.counts[kept], self.forgotten + self.counts[~kept].sum())

    def usage(self, sentences: Sequence[Sequence[int]]) -> list[Usage]:
        """A trigram model with a Dirichlet prior at each order (MacKay and Peto 1995)."""
        ngrams = _ngrams(sentences)
        distinct, inverse = np.unique(ngrams, return_inverse=True)  # a sorted search is far quicker
        counts = self._uses(distinct)[inverse].reshape(ngrams.shape)
        probability = (counts[0] + 0.5) / self.words
        for order, prior in enumerate(_BACK_OFF, 1):
            probability = (counts[order] + prior * probability) / (np.roll(counts[order - 1], 1) + prior)
        logs, uses, start, found = np.log(probability).tolist(), counts[2].tolist(), 0, []
        for sentence in sentences:
            span = slice(start + 2, start := start + len(sentence) + 3)
            found.append(Usage(logs[span], uses[span]))
        return found


def _ngrams(sentences: Sequence[Sequence[int]]) -> np.ndarray:
    """[3, words]: the hash of the one, two and three words that end at each place."""
    text = np.fromiter(chain.from_iterable((BOS, BOS, *ids, EOS) for ids in sentences), np.uint64)
    places = [np.roll(text, back) for back in reversed(range(_ORDERS))]
    return np.stack([_hashes(*places[-order:]) for order in range(1, _ORDERS + 1)])


def _hashes(*places: np.ndarray | int) -> np.ndarray:
    """Of the n-grams that have, at each place in turn, the word that is given or each of those."""
    mixed = np.zeros(1, np.uint64)
    for words in reversed(places):
        ids = np.array(words, np.uint64, ndmin=1) + 1
        mixed = (mixed ^ mixed >> 29 ^ ids) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> 32).astype(np.uint32).view(np.int32)
