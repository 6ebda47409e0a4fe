"""Eq. 8 to 13. B: batch, T: words, K: samples, L: their words. Probabilities are [B, T, slots]."""

import torch
from torch import Tensor, nn

from restyle.models.tsst.copying import is_fresh
from restyle.models.tsst.slots import Slots
from restyle.nn.vocabulary import PAD

_TINY = 1e-20


def reconstruction_loss(probabilities: Tensor, slots: Slots, targets: Tensor) -> Tensor:
    """Eq. 8 and 9, as a mean over the tokens of padded targets [B, T]."""
    chosen = probabilities.gather(2, slots.of(targets)[:, :, None]).squeeze(2)
    return -(chosen[targets != PAD] + _TINY).log().mean()


def class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """-log P_C(class | sentence): Eq. 10, and each term of Eq. 11."""
    return nn.functional.cross_entropy(logits, classes)


def retrieval_loss(source_query: Tensor, output_query: Tensor) -> Tensor:
    """Eq. 12."""
    return (1 - nn.functional.cosine_similarity(source_query, output_query)).mean()


def bag_of_words_loss(
    probabilities: Tensor, slots: Slots, present: Tensor, source: Tensor, samples: Tensor
) -> Tensor:
    """One direction of Eq. 13, as a mean over the places where `present` [B, T] is True.

    The paper prints it without the minus sign, which would push the samples' words away.
    """
    words = samples.flatten(1)
    first = (words[:, :, None] == words[:, None]).max(2).indices
    omega = is_fresh(words, source) & (first == torch.arange(words.shape[1], device=words.device))
    chosen = probabilities.gather(2, slots.of(words)[:, None].expand(-1, probabilities.shape[1], -1))
    shares = omega / omega.sum(1, keepdim=True).clamp(min=1)
    return -((chosen + _TINY).log() * shares[:, None]).sum(2)[present].mean()
