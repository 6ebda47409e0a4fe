"""A style-conditioned LSTM language model. B: batch, T: words, V: vocabulary, H: hidden."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from restyle.nn.batching import Ids, device_of
from restyle.nn.config import LanguageModelConfig
from restyle.nn.vocabulary import BOS, EOS, PAD

_CUTOFFS = (600, 3000)


class WordSoftmax(nn.AdaptiveLogSoftmaxWithLoss):
    """An output layer that spends its time on the commonest words, which have the lowest ids.

    With the last word as its only cluster, it is a plain softmax.
    """

    def __init__(self, hidden: int, words: int, *, adaptive: bool) -> None:
        cutoffs = [cutoff for cutoff in _CUTOFFS if adaptive and cutoff < words - 1] or [words - 1]
        super().__init__(hidden, words, cutoffs, div_value=2.0, head_bias=True)

    def log_prob_of(self, states: Tensor, words: Tensor) -> Tensor:
        """[N], from states [N, H]. On a deterministic GPU, `forward` fails if a cluster has one row."""
        in_cluster, in_head = states.new_zeros(len(words)), words.clone()
        for number, (tail, (start, end)) in enumerate(zip(self.tail, pairwise(self.cutoffs), strict=True)):
            if len(rows := ((words >= start) & (words < end)).nonzero()[:, 0]):
                log_p = tail(states.index_select(0, rows)).log_softmax(1)
                in_cluster[rows] = log_p.gather(1, words[rows, None] - start)[:, 0]
                in_head[rows] = self.shortlist_size + number
        return in_cluster + self.head(states).log_softmax(1).gather(1, in_head[:, None])[:, 0]


class LanguageModel(nn.Module):
    """Callers give and get everything in reading order; a `backward` model turns it round itself."""

    def __init__(self, config: LanguageModelConfig, words: int, styles: int, *, backward: bool) -> None:
        super().__init__()
        self.backward = backward
        self.embedding = nn.Embedding(words, config.embedding)
        self.style = nn.Embedding(styles, config.embedding)
        nn.init.normal_(self.embedding.weight, std=0.3)
        nn.init.normal_(self.style.weight, std=0.3)
        self.lstm = nn.LSTM(config.embedding, config.hidden, batch_first=True)
        self.dropout = nn.Dropout(config.dropout)
        self.output = WordSoftmax(config.hidden, words, adaptive=config.adaptive)

    def contexts(self, ids: Tensor, styles: Tensor) -> Tensor:
        """[B, T + 1, H]: at gap g, the state after `ids[:, :g]`, or after `ids[:, g:]` when backward."""
        inputs = nn.functional.pad(ids.flip(1) if self.backward else ids, (1, 0), value=BOS)
        states, _ = self.lstm(self.dropout(self.embedding(inputs)) + self.style(styles)[:, None])
        return self.dropout(states.flip(1) if self.backward else states)

    def forward(self, ids: Tensor, styles: Tensor) -> Tensor:
        """[B, T + 1] log-probabilities of each word and the boundary, which is first when backward."""
        targets = nn.functional.pad(ids, (1, 0) if self.backward else (0, 1), value=EOS)
        log_probabilities = self.output.log_prob_of(
            self.contexts(ids, styles).flatten(0, 1), targets.flatten()
        )
        return log_probabilities.view_as(targets)

    @torch.no_grad()
    def score(self, sentences: Sequence[Ids], styles: Sequence[int]) -> Tensor:
        """[B] log-probabilities of whole sentences of any lengths.

        Rewrites of one sentence mostly begin alike, so each distinct prefix is read only once.
        """
        device, words = device_of(self), self.embedding.num_embeddings
        table = np.full((len(sentences), max(map(len, sentences)) + 1), PAD)
        for row, ids in enumerate(sentences):
            table[row, : len(ids) + 1] = [*(ids[::-1] if self.backward else ids), EOS]

        node_styles, nodes = np.unique(styles, return_inverse=True)
        style = self.style(torch.as_tensor(node_styles, device=device))
        hidden = cell = torch.zeros(len(style), self.lstm.hidden_size, device=device)
        inputs = torch.full((len(style),), BOS, device=device)
        rows = np.arange(len(sentences))
        totals = np.zeros(len(sentences))
        for column in table.T:
            weights = self.lstm.all_weights[0]
            hidden, cell = torch.lstm_cell(self.embedding(inputs) + style, (hidden, cell), *weights)
            edges, edge_of_row = np.unique(nodes * words + column[rows], return_inverse=True)
            parents, inputs = (torch.as_tensor(part, device=device) for part in np.divmod(edges, words))
            totals[rows] += self.output.log_prob_of(hidden[parents], inputs).cpu().numpy()[edge_of_row]

            open_edges = edges % words != EOS
            unfinished = open_edges[edge_of_row]
            rows, nodes = rows[unfinished], (open_edges.cumsum() - 1)[edge_of_row[unfinished]]
            parents, inputs = parents[inputs != EOS], inputs[inputs != EOS]
            hidden, cell, style = hidden[parents], cell[parents], style[parents]
        return torch.tensor(totals, dtype=torch.float32, device=device)
