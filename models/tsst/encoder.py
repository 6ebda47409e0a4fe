"""The encoder and the query. B: batch, T: words, D: 2 x hidden, V: vocabulary, S: styles."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from restyle.models.tsst.padding import trim
from restyle.nn.vocabulary import PAD

_SENTENCES_AT_A_TIME = 96
_MOST_SURPRISAL = 7.0


def initial_word_weights(counts: Tensor, rarity: float = 0.0) -> Tensor:
    """Alpha of Eq. 3, [V], from counts [V, S]: 1 for a word spread evenly, less as it keeps to one style.

    `rarity`, which the paper lacks, scales it up for rarer words, so that a topic outweighs "the".
    """
    even, totals = 1 / counts.shape[1], counts.sum(1)
    shares = (counts / totals[:, None]).nan_to_num(even)
    surprisal = -(totals / totals.sum()).log()
    return (1 - (shares - even).abs().sum(1)) * (1 + rarity * surprisal.clamp(max=_MOST_SURPRISAL))


class Encoder(nn.Module):
    """A BiLSTM as two LSTMs: padding then never reaches a word, and packing, which is slow, is not needed."""

    def __init__(self, words: int, embedding: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, embedding)
        self.rightward = nn.LSTM(embedding, hidden, batch_first=True)
        self.leftward = nn.LSTM(embedding, hidden, batch_first=True)
        self.word_weights = nn.Parameter(torch.ones(words))

    def forward(self, ids: Tensor, dropout: float = 0.0) -> Tensor:
        """Eq. 1: states [B, T, D]."""
        vectors = nn.functional.dropout(self.embedding(ids), dropout)
        lengths, places = (ids != PAD).sum(1, keepdim=True), torch.arange(ids.shape[1], device=ids.device)
        mirror = torch.where(places < lengths, lengths - 1 - places, places)[:, :, None]
        leftward, _ = self.leftward(vectors.gather(1, mirror.expand_as(vectors)))
        return torch.cat([self.rightward(vectors)[0], leftward.gather(1, mirror.expand_as(leftward))], 2)

    def query(self, ids: Tensor, states: Tensor) -> Tensor:
        """Eq. 3: the style-independent embedding q(x), [B, D]."""
        return (self.weights_of(ids).softmax(1)[:, None] @ states).squeeze(1)

    def weights_of(self, ids: Tensor) -> Tensor:
        """Alpha, [B, T], and minus infinity for padding."""
        return self.word_weights.gather(0, ids.flatten()).view_as(ids).masked_fill(ids == PAD, -torch.inf)

    def queries(self, ids: Tensor) -> Tensor:
        """q(x), [B, D], for any number of sentences."""
        return self._by_length(self.query, ids)

    def finals(self, ids: Tensor) -> Tensor:
        """Each direction's last state, [B, D]: the rows of U (section 3.2)."""
        return self._by_length(final_states, ids)

    def _by_length(self, summarise: Callable[[Tensor, Tensor], Tensor], ids: Tensor) -> Tensor:
        order = (ids != PAD).sum(1).argsort(stable=True)
        parts = (trim(ids[rows]) for rows in order.split(_SENTENCES_AT_A_TIME))
        return torch.cat([summarise(part, self(part)) for part in parts])[order.argsort()]


def final_states(ids: Tensor, states: Tensor) -> Tensor:
    rightward, leftward = states.chunk(2, 2)
    last = (ids != PAD).sum(1) - 1
    return torch.cat([rightward[torch.arange(len(ids), device=ids.device), last], leftward[:, 0]], 1)
