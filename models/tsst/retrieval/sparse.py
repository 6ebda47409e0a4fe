"""BM25 (TSST Eq. 2), with an index for each style, in either of two engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from restyle.models.tsst.retrieval.samples import Pool
from restyle.nn.batching import Ids
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.text.words import Words


class Bm25Index(Protocol):
    def search(self, query: Words, count: int) -> list[tuple[int, float]]:
        """Up to `count` documents that share a word with the query, and their scores. The first wins ties."""


def documents(pool: Pool, vocabulary: Vocabulary, style: int) -> list[Words]:
    return [vocabulary.decode(ids) for ids in pool.sentences(pool.rows(style))]


@dataclass(frozen=True)
class SparseRetriever:
    pool: Pool
    vocabulary: Vocabulary
    indexes: Sequence[Bm25Index]

    def rank(self, queries: Sequence[Ids], styles: Sequence[int], count: int) -> list[list[int]]:
        return [self._rank(query, style, count) for query, style in zip(queries, styles, strict=True)]

    def refresh(self) -> None:
        pass

    def _rank(self, query: Ids, style: int, count: int) -> list[int]:
        words = self.vocabulary.decode([word for word in query if word != UNK])  # two unknowns are no match
        hits = self.indexes[style].search(words, count) if words else []
        return [self.pool.rows(style)[number] for number, _ in hits]
