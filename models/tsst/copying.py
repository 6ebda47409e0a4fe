"""The copy gate, which the paper lacks: a word may be copied from the input or borrowed from a sample.

A cursor follows the output along the input, so that copying is learnt at once and holds at any length.
B: batch, W: hypotheses or steps, T: input words and the end, K: samples, L: their words.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from restyle.models.tsst.encoder import Encoder
from restyle.nn.vocabulary import PAD, SPECIALS

REACH = 4  # how far the cursor moves in one step
_OFFSETS = 2 * REACH + 3  # those within reach, and one for all beyond it on each side
_NEW_WORD = 2 * REACH + 1  # the move of a word that is not within reach


class CopySource(NamedTuple):
    """What the gate can copy from."""

    source_keys: Tensor  # [B, T, attention]
    sample_keys: Tensor  # [B, K x L, 2 x embedding]: a word and the one before it
    before: Tensor  # [B, K x L]
    fresh: Tensor  # [B, K x L], True for a word that may be borrowed
    weights: Tensor  # [B, T]: alpha of Eq. 3
    beside: Tensor  # [B, T, K x L]: how near a sample's word is to the input's word in that sample, 0 to 1


def is_fresh(words: Tensor, source: Tensor) -> Tensor:
    """[B, N], True for each of the words [B, N] that is a known word and not in the source [B, T]."""
    return (words >= len(SPECIALS)) & (words[:, :, None] != source[:, None]).all(2)


def advance(source: Tensor, cursor: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
    """The cursor [B, W] just after the nearest occurrence of `word` in reach, if any, and the move made."""
    distance = _distances(source, cursor)
    near = (source[:, None] == word[:, :, None]) & (distance.abs() <= REACH)
    place = (distance - 0.25).abs().masked_fill(~near, torch.inf).argmin(2)  # ahead wins a tie
    found = near.any(2)
    return torch.where(found, place + 1, cursor), torch.where(found, place - cursor + REACH, _NEW_WORD)


def offsets(source: Tensor, cursor: Tensor) -> Tensor:
    """[B, W, T]: where each input word stands from the cursor, as an index."""
    return _distances(source, cursor).clamp(-REACH - 1, REACH + 1) + REACH + 1


def nearness(source: Tensor, samples: Tensor) -> Tensor:
    """`CopySource.beside`."""
    places = torch.arange(samples.shape[2], device=samples.device)
    near = (1 - (places[:, None] - places).abs() / (2 * REACH)).clamp(min=0)
    occurs = (source[:, :, None, None] == samples[:, None]).float()
    return (occurs @ near).clamp(max=1).flatten(2)


def _distances(source: Tensor, cursor: Tensor) -> Tensor:
    return torch.arange(source.shape[1], device=source.device) - cursor[:, :, None]


class CopyGate(nn.Module):
    def __init__(self, embedding: int, encoded: int, hidden: int, attention: int, affinity: float) -> None:
        super().__init__()
        self.affinity = affinity
        self.move = nn.Embedding(_NEW_WORD + 1, embedding)
        self.gate = nn.Linear(hidden + encoded, 1)
        self.jump = nn.Linear(hidden + encoded, _OFFSETS)
        self.source_query = nn.Linear(hidden, attention)
        self.source_key = nn.Linear(encoded, attention, bias=False)
        self.sample_query = nn.Linear(hidden, 2 * embedding)
        self.borrow = nn.Linear(hidden, 2)  # the scores of any word, and of one that follows the last written
        at_the_cursor = torch.linspace(-REACH - 1, REACH + 1, _OFFSETS).abs().sqrt() * -3
        self.focus = nn.Parameter(at_the_cursor)  # added to the energies of the attention over the input
        with torch.no_grad():
            self.move.weight.zero_()
            self.gate.bias.fill_(1.0)
            self.jump.bias.copy_(at_the_cursor)
            self.borrow.bias.copy_(torch.tensor([-2.0, 2.0]))

    def read(self, source: Tensor, states: Tensor, samples: Tensor, encoder: Encoder) -> CopySource:
        words, before = samples.flatten(1), nn.functional.pad(samples[:, :, :-1], (1, 0)).flatten(1)
        keys = encoder.embedding(torch.stack([words, before], 2)).flatten(2)
        weights = encoder.weights_of(source)
        return CopySource(
            self.source_key(states), keys, before, is_fresh(words, source), weights, nearness(source, samples)
        )

    def copied(
        self, inputs: CopySource, source: Tensor, hidden: Tensor, context: Tensor, cursor: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The probabilities of copying each input word [B, W, T], and of copying none [B, W, 1]."""
        seen = torch.cat([hidden, context], 2)
        scores = self.source_query(hidden) @ inputs.source_keys.mT
        scores = scores + self.jump(seen).gather(2, offsets(source, cursor))
        gate = self.gate(seen)
        places = scores.masked_fill(source[:, None] == PAD, -torch.inf).softmax(2)
        return gate.sigmoid() * places, (-gate).sigmoid()

    def borrowed(
        self, inputs: CopySource, hidden: Tensor, last: Tensor, cursor: Tensor, attention: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The probabilities that a new word is each word of the samples [B, W, K x L], or none [B, W, 1]."""
        base, follows = self.borrow(hidden).split(1, 2)
        scores = self.sample_query(hidden) @ inputs.sample_keys.mT + base
        scores = scores + follows * (inputs.before[:, None] == last[:, :, None])
        if self.affinity:
            # Favour what a sample says next to the topic: the input's weightiest word near the cursor.
            topic = (inputs.weights[:, None] - _distances(inputs.weights, cursor).abs() / REACH).softmax(2)
            scores = scores + self.affinity * (topic @ inputs.beside)
        length = scores.shape[2] // attention.shape[2]
        scores = scores + (attention + 1e-6).log().repeat_interleave(length, 2)
        shares = nn.functional.pad(scores.masked_fill(~inputs.fresh[:, None], -torch.inf), (0, 1)).softmax(2)
        return shares[:, :, :-1], shares[:, :, -1:]
