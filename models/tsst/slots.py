"""The words that a decoder can write for each sentence. B: batch, X: copyable words, W: any length."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from restyle.nn.vocabulary import BOS

OUT_OF_REACH = BOS  # stands for a word that has no slot; learnt like any other, but never written


@dataclass(frozen=True)
class Slots:
    """The `common` words, each in the slot of its id, then the words that can be copied.

    A word's probability is all in its first slot. Distributions are over slots, since there are far fewer
    of them than words.
    """

    common: int
    copyable: Tensor  # [B, X]

    def halves(self) -> list["Slots"]:
        return [Slots(self.common, half) for half in self.copyable.chunk(2)]

    @cached_property
    def words(self) -> Tensor:
        """[B, common + X]."""
        common = torch.arange(self.common, device=self.copyable.device).expand(len(self.copyable), -1)
        return torch.cat([common, self.copyable], 1)

    @cached_property
    def of_copyable(self) -> Tensor:
        return self.of(self.copyable)

    def of(self, words: Tensor) -> Tensor:
        """The first slot of each word, [B, W]."""
        if not self.copyable.numel():
            return words
        found, place = (words[:, :, None] == self.copyable[:, None]).max(2)
        return torch.where(words < self.common, words, torch.where(found, self.common + place, OUT_OF_REACH))

    def merge(self, common: Tensor, copyable: Tensor) -> Tensor:
        """[B, W, common + X], from the probabilities [B, W, common] and [B, W, X] of the two kinds."""
        merged = torch.cat([common, torch.zeros_like(copyable)], 2)
        return merged.scatter_add_(2, self.of_copyable[:, None].expand_as(copyable), copyable.float())

    def expected(self, probabilities: Tensor, table: Tensor) -> Tensor:
        """The mean of the embeddings [V, E] under each distribution, [B, W, E]."""
        if not self.copyable.numel():
            return probabilities @ table
        common, copyable = probabilities[:, :, : self.common], probabilities[:, :, self.common :]
        return common @ table[: self.common] + copyable @ table[self.copyable]
