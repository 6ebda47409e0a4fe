"""The checker's one network. B: batch, T: words, S: styles, H: 2 x hidden."""

import torch
from torch import Tensor, nn

from restyle.nn.batching import read_both_ways

_ERROR_PRIOR = 3.0  # log-odds against an error at any one word, which the head need not learn


class EncoderNetwork(nn.Module):
    """A BiLSTM with two heads: a style classifier, and a detector of errors at each word."""

    def __init__(self, embedding: nn.Module, hidden: int, styles: int) -> None:
        super().__init__()
        self.embedding = embedding
        self.encoder = nn.LSTM(hidden, hidden, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(2 * hidden, 2 * hidden)
        self.damage = nn.Linear(2 * hidden, 1)  # the error head, by the name of its stored tensors
        self.style = nn.Linear(2 * hidden, styles)

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Error logits [B, T], style logits [B, S] and embeddings [B, H]. Padded ids need `lengths`."""
        states = self.mix(read_both_ways(self.encoder, self.embedding(ids), lengths)[0]).relu()
        error_logits = self.damage(states).squeeze(2) - _ERROR_PRIOR
        if lengths is None:
            pooled = states.mean(1)
        else:
            padding = (torch.arange(ids.shape[1]) >= lengths[:, None]).to(ids.device)
            pooled = states.masked_fill(padding[:, :, None], 0).sum(1) / lengths[:, None].to(ids.device)
            error_logits = error_logits.masked_fill(padding, -torch.inf)
        return error_logits, self.style(pooled), pooled
