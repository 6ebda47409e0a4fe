"""BM25 in this process, with bm25s. It scores as Lucene does, and needs no Java."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import bm25s
import numpy as np

from restyle.models.tsst.config import Bm25Config
from restyle.text.words import Words


@dataclass(frozen=True)
class Bm25sIndex:
    engine: bm25s.BM25

    @classmethod
    def build(cls, documents: Sequence[Words], config: Bm25Config) -> Self:
        # Numbered here, since bm25s would number the words in an order that changes from run to run.
        numbers: dict[str, int] = {}
        ids = [[numbers.setdefault(word, len(numbers)) for word in words] for words in documents]
        engine = bm25s.BM25(k1=config.k1, b=config.b, method="lucene")
        engine.index((ids, numbers), show_progress=False)
        return cls(engine)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(bm25s.BM25.load(folder, allow_pickle=False))

    def save(self, folder: Path) -> None:
        self.engine.save(folder, allow_pickle=False)

    def search(self, query: Words, count: int) -> list[tuple[int, float]]:
        # Not `retrieve`, which orders ties arbitrarily and pads with documents that do not match.
        scores = self.engine.get_scores_from_ids(self.engine.get_tokens_ids(list(query)))
        floor = np.partition(scores, -count)[-count] if count < len(scores) else 0
        matches = np.flatnonzero((scores >= floor) & (scores > 0))
        best = matches[np.argsort(-scores[matches], kind="stable")[:count]]
        return list(zip(best.tolist(), scores[best].tolist(), strict=True))
