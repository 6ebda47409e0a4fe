"""The training and dev sentences, as words and as ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from restyle.nn.batching import Batches
from restyle.nn.vocabulary import Vocabulary
from restyle.text.words import Words


@dataclass(frozen=True)
class Split:
    """Labelled sentences, as parallel lists."""

    texts: Sequence[str]
    words: Sequence[Words]
    ids: Sequence[list[int]]
    styles: Sequence[int]

    def __len__(self) -> int:
        return len(self.styles)

    def batches(self, size: int, seed: int) -> Batches:
        return Batches([len(ids) for ids in self.ids], size, seed, self.styles)

    def tensors(self, rows: Sequence[int], device: torch.device) -> tuple[Tensor, Tensor]:
        """Word ids [B, T] and styles [B] of rows that have one length."""
        ids = torch.tensor([self.ids[row] for row in rows], device=device)
        return ids, torch.tensor([self.styles[row] for row in rows], device=device)


@dataclass(frozen=True)
class Corpus:
    """All that a method may learn from. The test set is not in it."""

    styles: tuple[str, ...]
    vocabulary: Vocabulary
    train: Split
    dev: Split
    unwanted: frozenset[int] = frozenset()  # styles that nothing will be rewritten into

    @property
    def targets(self) -> list[str]:
        return [style for number, style in enumerate(self.styles) if number not in self.unwanted]
