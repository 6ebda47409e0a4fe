"""The paper's control: sentences of the right style, drawn at random."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from restyle.models.tsst.retrieval.samples import Pool
from restyle.nn.batching import Ids


@dataclass(frozen=True)
class RandomRetriever:
    """Each query seeds its own draw, so that it gets the same sentences alone as in any batch."""

    pool: Pool
    seed: int

    def rank(self, queries: Sequence[Ids], styles: Sequence[int], count: int) -> list[list[int]]:
        return [
            random.Random(repr((self.seed, *query))).sample(rows, min(count, len(rows)))
            for query, rows in zip(queries, map(self.pool.rows, styles), strict=True)
        ]

    def refresh(self) -> None:
        pass
