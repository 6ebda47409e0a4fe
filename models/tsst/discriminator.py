"""The CNN with spectral normalisation (section 4.2). B: batch, T: words, E: embedding, S: styles."""

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from restyle.models.tsst.config import DiscriminatorConfig


class Discriminator(nn.Module):
    """Classes 0 to S - 1 are real sentences of each style; class S is a generated one."""

    def __init__(self, config: DiscriminatorConfig, embedding: int, styles: int) -> None:
        super().__init__()
        self.fake = styles
        # Padded on both sides, so that even one word fills a window.
        self.convolutions = nn.ModuleList(
            spectral_norm(nn.Conv1d(embedding, config.filters, width, padding=width - 1))
            for width in config.widths
        )
        self.output = spectral_norm(nn.Linear(len(config.widths) * config.filters, styles + 1))

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        """Logits [B, S + 1] of embeddings [B, T, E]. `present` [B, T] is False past a sentence's end."""
        vectors, padding = (vectors * present[:, :, None]).mT, (~present).sum(1)[:, None, None]
        features = []
        for convolution in self.convolutions:
            windows = convolution(vectors)
            empty = torch.arange(windows.shape[2], device=windows.device) >= windows.shape[2] - padding
            features.append(windows.masked_fill(empty, -torch.inf).max(2).values)
        return self.output(nn.functional.leaky_relu(torch.cat(features, 1)))
