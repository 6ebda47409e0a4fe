"""Additive attention. B: batch, W: queries a sentence, N: things attended to."""

import torch
from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, query: int, value: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query, size, bias=False)  # W_d
        self.key = nn.Linear(value, size, bias=False)  # W_e
        self.energy = nn.Linear(size, 1, bias=False)  # v

    def forward(self, queries: Tensor, keys: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """Eq. 6's weights, [B, W, N]. `keys` is `self.key(values)`, which is the same at every step."""
        mixed = torch.tanh(self.query(queries)[:, :, None] + keys[:, None])
        return (self.energy(mixed).squeeze(3) + bias).softmax(2)
