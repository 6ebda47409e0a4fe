"""The attention classifier, which is also PTO's pointer. B: batch, T: words, S: styles, H: 2 x hidden."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.models.common.batching import Ids, device_of, map_by_length
from restyle.models.common.config import ClassifierConfig
from restyle.models.common.vocabulary import UNK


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

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Style logits [B, S] (PTO Eq. 5) and log mu(i|x) [B, T] (PTO Eq. 1) for unpadded ids [B, T]."""
        states, (last, _) = self.encoder(self.embedding(ids))
        sentence = torch.cat([last[0], last[1]], 1)
        energies = self.energy(torch.tanh(self.query(sentence)[:, None] + self.key(states)))
        attention = energies.squeeze(2).log_softmax(1)
        return self.output((attention.exp()[:, :, None] * states).sum(1)), attention

    @torch.no_grad()
    def logits(self, sentences: Sequence[Ids]) -> Tensor:
        """[B, S] for sentences of any length but zero."""
        return map_by_length(lambda ids: self(ids)[0], sentences, device_of(self))


def hide_words(ids: Tensor, share: float) -> Tensor:
    return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < share, UNK)
