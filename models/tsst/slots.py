"""The words that a decoder can write for each sentence. B: batch, X: words on offer, W: any length."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from restyle.nn.vocabulary import BOS

OUT_OF_REACH = BOS  # stands for a word that has no slot; learnt like any other, but never written


@dataclass(frozen=True)
class Slots:
    """The `own` commonest words, each in the slot of its id, then the words on offer for copying.

    A word's probability is all in its first slot. Distributions are over slots, since there are far fewer
    of them than words.
    """

    own: int
    offered: Tensor  # [B, X]

    def halves(self) -> list["Slots"]:
        return [Slots(self.own, half) for half in self.offered.chunk(2)]

    @cached_property
    def words(self) -> Tensor:
        """[B, own + X]."""
        own = torch.arange(self.own, device=self.offered.device).expand(len(self.offered), -1)
        return torch.cat([own, self.offered], 1)

    @cached_property
    def of_offered(self) -> Tensor:
        return self.of(self.offered)

    def of(self, words: Tensor) -> Tensor:
        """The first slot of each word, [B, W]."""
        if not self.offered.numel():
            return words
        found, place = (words[:, :, None] == self.offered[:, None]).max(2)
        return torch.where(words < self.own, words, torch.where(found, self.own + place, OUT_OF_REACH))

    def merge(self, own: Tensor, offered: Tensor) -> Tensor:
        """[B, W, own + X], from the probabilities of own words [B, W, own] and of offered ones [B, W, X]."""
        merged = torch.cat([own, torch.zeros_like(offered)], 2)
        return merged.scatter_add_(2, self.of_offered[:, None].expand_as(offered), offered)

    def expected(self, probabilities: Tensor, table: Tensor) -> Tensor:
        """The mean of the embeddings [V, E] under each distribution, [B, W, E]."""
        if not self.offered.numel():
            return probabilities @ table
        own, offered = probabilities[:, :, : self.own], probabilities[:, :, self.own :]
        return own @ table[: self.own] + offered @ table[self.offered]
