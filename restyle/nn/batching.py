"""Training takes batches of equal length, which need no padding; rewriting pads what it is given."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import chain
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

T = TypeVar("T")
Ids = Sequence[int]


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters()).device


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def by_length(sentences: Sequence[Sized], size: int) -> Iterator[list[int]]:
    """Indices of the sentences, in groups of one length and at most `size`."""
    groups = defaultdict(list)
    for index, sentence in enumerate(sentences):
        groups[len(sentence)].append(index)
    for group in groups.values():
        for start in range(0, len(group), size):
            yield group[start : start + size]


def map_by_length(
    function: Callable[[Tensor], Tensor], sentences: Sequence[Ids], device: torch.device, size: int = 256
) -> Tensor:
    """Apply a function from [B, T] to [B, ...] to sentences of any lengths, keeping their order."""
    groups = list(by_length(sentences, size))
    results = [function(torch.tensor([sentences[i] for i in group], device=device)) for group in groups]
    order = torch.tensor([index for group in groups for index in group], device=device)
    return torch.cat(results)[order.argsort()]


def alike_in_length(sentences: Sequence[Sized], words: int) -> Iterator[list[int]]:
    """Indices of the sentences, longest first, in groups that hold about `words` words when padded."""
    order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
    start = 0
    while start < len(order):
        size = words // len(sentences[order[start]]) + 1
        yield order[start : start + size]
        start += size


def padded(sentences: Sequence[Ids], device: torch.device) -> tuple[Tensor, Tensor]:
    """Ids [B, T], padded with 0, and the lengths [B], which stay on the CPU."""
    lengths = np.fromiter(map(len, sentences), np.int64)
    ids = np.zeros((len(sentences), lengths.max()), np.int64)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(sentences), np.int64)
    return torch.from_numpy(ids).to(device), torch.from_numpy(lengths)


def read_both_ways(lstm: nn.LSTM, inputs: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """A BiLSTM's states [B, T, H] and its two final ones [B, H]. Padded inputs must come longest first."""
    if lengths is None:
        states, (last, _) = lstm(inputs)
    else:
        packed, (last, _) = lstm(pack_padded_sequence(inputs, lengths, batch_first=True))
        states, _ = pad_packed_sequence(packed, batch_first=True)
    return states, torch.cat([last[0], last[1]], 1)


class Batches:
    """Which examples make up the batch of each step: a pure function of the seed and the step.

    With `styles`, an epoch draws more often from the rare ones, so that a small style still gets learnt.
    """

    def __init__(
        self, lengths: Sequence[int], size: int, seed: int, styles: Sequence[int] | None = None
    ) -> None:
        self._lengths, self._size, self._seed = np.asarray(lengths), size, seed
        self._examples = np.arange(len(lengths))
        if styles is not None:
            counts = np.bincount(styles)
            self._examples = self._examples.repeat((counts.max() // counts.clip(min=1))[np.asarray(styles)])
        self._epoch = 0
        self._batches = self._shuffle(0)

    def __getitem__(self, step: int) -> list[int]:
        epoch, index = divmod(step, len(self._batches))
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffle(epoch)
        return self._batches[index].tolist()

    def _shuffle(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self._seed, epoch])
        order = random.permutation(self._examples)
        lengths = self._lengths[order]
        groups = [order[lengths == length] for length in np.unique(lengths)]
        batches = [part for group in groups for part in np.array_split(group, -(-len(group) // self._size))]
        return [batches[index] for index in random.permutation(len(batches))]
