"""What TSST asks of a retriever, and the rules that hold whichever one answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, cycle, islice
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from restyle.errors import RestyleError
from restyle.models.tsst.padding import pad, trim, unpad
from restyle.nn.batching import Ids
from restyle.nn.corpus import Corpus

_MOST_EXCLUDED = 2  # a query, and the sentence that it was made from


@dataclass(frozen=True)
class Pool:
    """The distinct training sentences that can be retrieved, one style after another."""

    texts: Sequence[str]
    ids: Tensor  # [sentences, words], padded, on the CPU
    starts: Sequence[int]  # each style's first row, then the number of rows

    @property
    def styles(self) -> range:
        return range(len(self.starts) - 1)

    def rows(self, style: int) -> range:
        return range(self.starts[style], self.starts[style + 1])

    def sentences(self, rows: Sequence[int]) -> list[list[int]]:
        return unpad(self.ids[list(rows)])


def draw_pool(corpus: Corpus, size: int, seed: int) -> Pool:
    """Up to `size` sentences of each style, in random order."""
    train = corpus.train
    drawn: list[dict[tuple[int, ...], str]] = [{} for _ in corpus.styles]
    for row in np.random.default_rng(seed).permutation(len(train)).tolist():
        if len(sentences := drawn[train.styles[row]]) < size:
            sentences.setdefault(tuple(train.ids[row]), train.texts[row])
    for style, sentences in zip(corpus.styles, drawn, strict=True):
        if len(sentences) <= _MOST_EXCLUDED:
            raise RestyleError(f"TSST needs at least 3 different training sentences of style {style!r}")
    return Pool(
        [text for sentences in drawn for text in sentences.values()],
        pad([ids for sentences in drawn for ids in sentences]).int(),
        list(accumulate(map(len, drawn), initial=0)),
    )


class Retriever(Protocol):
    """One that changes in training is an `nn.Module`, so that its buffers are checkpointed."""

    def rank(self, queries: Sequence[Ids], styles: Sequence[int], count: int) -> list[list[int]]:
        """For each query, up to `count` of the pool's rows of its style, best first."""

    def refresh(self) -> None:
        """Catch up with the encoder, if the ranking depends on it."""


@dataclass(frozen=True)
class Samples:
    """Finds exactly `k` sentences for any query, and never the query itself (section 4.2)."""

    pool: Pool
    retriever: Retriever
    k: int

    def rows(
        self, queries: Sequence[Ids], styles: Sequence[int], originals: Sequence[Ids] | None = None
    ) -> list[list[int]]:
        """Rows of the pool. A query's original is left out as well: it is the answer to be rebuilt."""
        count = self.k + _MOST_EXCLUDED
        rankings = self.retriever.rank(queries, styles, count)
        offered = [
            list(dict.fromkeys(chain(ranking, self.pool.rows(style)[:count])))[:count]
            for style, ranking in zip(styles, rankings, strict=True)
        ]
        sentences, found = iter(self.pool.sentences([*chain(*offered)])), []
        for query, original, rows in zip(queries, originals or queries, offered, strict=True):
            excluded = list(query), list(original)
            usable = [row for row in rows if next(sentences) not in excluded]
            found.append(list(islice(cycle(usable), self.k)))
        return found

    def ids(self, rows: list[list[int]], device: torch.device) -> Tensor:
        """[B, K, L], padded."""
        return trim(self.pool.ids[torch.tensor(rows)]).to(device, torch.long)

    def find(self, queries: Tensor, styles: Tensor, originals: Tensor | None = None) -> Tensor:
        """`rows` and `ids` in one, for padded batches."""
        with torch.autocast(queries.device.type, enabled=False):  # bfloat16 cannot rank close cosines
            rows = self.rows(unpad(queries), styles.tolist(), None if originals is None else unpad(originals))
        return self.ids(rows, queries.device)
