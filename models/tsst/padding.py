"""Generated and retrieved sentences differ in length, so here, unlike elsewhere, rows end in PAD."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.nn.batching import Ids
from restyle.nn.vocabulary import EOS, PAD


def pad(sentences: Sequence[Ids], device: torch.device | str = "cpu") -> Tensor:
    width = max(map(len, sentences))
    return torch.tensor([[*ids, *[PAD] * (width - len(ids))] for ids in sentences], device=device)


def joined(first: Tensor, second: Tensor) -> Tensor:
    """One batch of two, padded to the wider."""
    width = max(first.shape[-1], second.shape[-1])
    return torch.cat(
        [nn.functional.pad(ids, (0, width - ids.shape[-1]), value=PAD) for ids in (first, second)]
    )


def unpad(ids: Tensor) -> list[list[int]]:
    return [[word for word in row if word != PAD] for row in ids.tolist()]


def trim(ids: Tensor) -> Tensor:
    """Without the columns that hold only padding."""
    return ids[..., : int((ids != PAD).sum(-1).max())]


def with_end(ids: Tensor) -> Tensor:
    """[B, T + 1]: each sentence followed by EOS."""
    return nn.functional.pad(ids, (0, 1), value=PAD).scatter(1, (ids != PAD).sum(1, keepdim=True), EOS)
