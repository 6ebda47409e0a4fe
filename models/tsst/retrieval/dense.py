"""Exact search by the cosine of the encoder's style-independent embeddings (TSST Eq. 3)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.models.tsst.encoder import Encoder
from restyle.models.tsst.padding import pad
from restyle.models.tsst.retrieval.samples import Pool
from restyle.nn.batching import Ids

# At most this many similarities are held at once, whatever the sizes of the pool and the batch.
_QUERIES_AT_A_TIME, _ROWS_AT_A_TIME = 128, 16_384


class DenseRetriever(nn.Module):
    vectors: Tensor

    def __init__(self, pool: Pool, encoder: Encoder, vectors: Tensor | None = None) -> None:
        """Without the `vectors` of an earlier index, it embeds the pool now."""
        super().__init__()
        self._pool, self._queries, self._device = pool, encoder.queries, encoder.word_weights.device
        self.register_buffer("vectors", self._embed_pool() if vectors is None else vectors.float())
        self.to(self._device)

    def refresh(self) -> None:
        self.vectors = self._embed_pool()

    def rank(self, queries: Sequence[Ids], styles: Sequence[int], count: int) -> list[list[int]]:
        vectors = self._embed(pad(queries))
        found: dict[int, list[int]] = {}
        for style in set(styles):
            for group in (torch.tensor(styles) == style).nonzero()[:, 0].split(_QUERIES_AT_A_TIME):
                nearest = self._nearest(vectors[group], self._pool.rows(style), count)
                found.update(zip(group.tolist(), nearest.tolist(), strict=True))
        return [found[index] for index in range(len(queries))]

    def _nearest(self, queries: Tensor, rows: range, count: int) -> Tensor:
        scores, found = [], []
        for start in rows[::_ROWS_AT_A_TIME]:
            block = self.vectors[start : min(start + _ROWS_AT_A_TIME, rows.stop)]
            best = (queries @ block.T).topk(min(count, len(block)))
            scores.append(best.values)
            found.append(best.indices + start)
        order = torch.cat(scores, 1).argsort(dim=1, descending=True, stable=True)
        return torch.cat(found, 1).gather(1, order[:, :count])

    def _embed_pool(self) -> Tensor:
        return torch.cat([self._embed(ids) for ids in self._pool.ids.split(_ROWS_AT_A_TIME)])

    @torch.no_grad()
    def _embed(self, ids: Tensor) -> Tensor:
        return nn.functional.normalize(self._queries(ids.to(self._device, torch.long)))
