"""The checker's one network. B: batch, T: words, S: styles, H: 2 x hidden."""

import torch
from torch import Tensor, nn

from restyle.nn.batching import read_both_ways

_RARITY = 3.0  # log-odds against damage at any one word, which the head need not learn


class EncoderNetwork(nn.Module):
    """Reads a sentence for its style, and for the word at which it stops making sense."""

    def __init__(self, embedding: nn.Module, hidden: int, styles: int) -> None:
        super().__init__()
        self.embedding = embedding
        self.encoder = nn.LSTM(hidden, hidden, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(2 * hidden, 2 * hidden)
        self.damage, self.style = nn.Linear(2 * hidden, 1), nn.Linear(2 * hidden, styles)

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Log-odds of damage [B, T], style logits [B, S] and a gist [B, H]. Padded ids need `lengths`."""
        states = self.mix(read_both_ways(self.encoder, self.embedding(ids), lengths)[0]).relu()
        damage = self.damage(states).squeeze(2) - _RARITY
        if lengths is None:
            embedding = states.mean(1)
        else:
            padding = (torch.arange(ids.shape[1]) >= lengths[:, None]).to(ids.device)
            embedding = states.masked_fill(padding[:, :, None], 0).sum(1) / lengths[:, None].to(ids.device)
            damage = damage.masked_fill(padding, -torch.inf)
        return damage, self.style(embedding), embedding
