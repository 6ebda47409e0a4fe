"""The attention classifier, which is also PTO's pointer. B: batch, T: words, S: styles, H: 2 x hidden."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.nn.batching import Ids, alike_in_length, device_of, padded, read_both_ways
from restyle.nn.config import ClassifierConfig

_WORDS_IN_A_BATCH = 2000


class AttentionClassifier(nn.Module):
    def __init__(self, config: ClassifierConfig, words: int, styles: int) -> None:
        super().__init__()
        width = 2 * config.hidden
        self.embedding = nn.Embedding(words, config.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.encoder = nn.LSTM(config.embedding, config.hidden, batch_first=True, bidirectional=True)
        self.query = nn.Linear(width, config.hidden)
        self.key = nn.Linear(width, config.hidden, bias=False)
        self.energy = nn.Linear(config.hidden, 1, bias=False)
        self.output = nn.Linear(width, styles)

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Style logits [B, S] (PTO Eq. 5) and log mu(i|x) [B, T] (PTO Eq. 1). Padded ids need `lengths`."""
        states, sentence = read_both_ways(self.encoder, self.embedding(ids), lengths)
        energies = self.energy(torch.tanh(self.query(sentence)[:, None] + self.key(states))).squeeze(2)
        if lengths is not None:
            padding = torch.arange(ids.shape[1]) >= lengths[:, None]
            energies = energies.masked_fill(padding.to(ids.device), -torch.inf)
        attention = energies.log_softmax(1)
        return self.output((attention.exp()[:, :, None] * states).sum(1)), attention

    @torch.no_grad()
    def logits(self, sentences: Sequence[Ids]) -> Tensor:
        """[B, S] for sentences of any length but zero."""
        device = device_of(self)
        logits = torch.empty(len(sentences), self.output.out_features, device=device)
        for rows in alike_in_length(sentences, _WORDS_IN_A_BATCH):
            logits[rows] = self(*padded([sentences[row] for row in rows], device))[0]
        return logits

    def accuracy(self, sentences: Sequence[Ids], styles: Sequence[int]) -> float:
        return (self.logits(sentences).argmax(1).cpu() == torch.tensor(styles)).float().mean().item()
