"""The state of an LSTM at one place in a sentence, which is all that an operator or a reward needs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from restyle.nn.batching import Ids


def last_states(
    weights: Sequence[Tensor],
    embedding: nn.Embedding,
    style: nn.Embedding,
    readings: Sequence[tuple[int, Ids]],
) -> Tensor:
    """[N, H]: the state of one direction of an LSTM after each (style, words), of any length but zero.

    Samples of one operation differ only in their last word, so each distinct prefix is read once.
    """
    device = embedding.weight.device
    levels: dict[int, dict[tuple[int, int, int], int]] = defaultdict(dict)
    ends = []
    for style_id, ids in readings:
        node = 0
        for depth, word in enumerate(ids):
            node = levels[depth].setdefault((node, word, style_id), len(levels[depth]))
        ends.append((len(ids) - 1, node))

    sizes = [len(level) for level in levels.values()]
    parents, words, styles = torch.tensor(
        [key for level in levels.values() for key in level], device=device
    ).T
    inputs = embedding(words) + style(styles)
    hidden = cell = inputs.new_zeros(1, weights[1].shape[1])
    states = []
    for parent, read in zip(parents.split(sizes), inputs.split(sizes), strict=True):
        before = hidden.index_select(0, parent), cell.index_select(0, parent)
        hidden, cell = torch.lstm_cell(read, before, *weights)
        states.append(hidden)
    firsts = [0, *accumulate(sizes)]
    rows = torch.tensor([firsts[depth] + node for depth, node in ends], device=device)
    return torch.cat(states).index_select(0, rows)
