"""Beam search. B: batch, W: hypotheses a sentence, T: words, V: vocabulary."""

import torch
from torch import Tensor

from restyle.models.tsst.model import EXTRA_WORDS, Generator, Memory, Step
from restyle.nn.vocabulary import EOS, PAD

_HOPELESS = 12.0  # nats behind a sentence's best hypothesis


def beam_search(
    generator: Generator, memory: Memory, width: int, writable: Tensor, bias: Tensor
) -> list[list[tuple[list[int], float]]]:
    """For each input, up to `width` outputs with their scores, best first.

    `bias` [B, slots] is added to each word's log-probability. An output has only `writable` [V] words and the
    input's own, and is dropped unless it ends by itself within EXTRA_WORDS of the input's length.
    """
    source, slots = memory.source, memory.slots
    bias = bias.masked_fill(~memory.allowed(writable), -torch.inf)[:, None]
    rows = torch.arange(len(source), device=source.device)[:, None]
    step, lengths = generator.start(memory), (source != PAD).sum(1, keepdim=True)
    scores, history = bias.new_zeros(len(source), 1), source.new_zeros(len(source), 1, 0)
    ended = torch.zeros_like(scores, dtype=torch.bool)
    for place in range(source.shape[1] + EXTRA_WORDS):
        options = generator.predict(memory, step).log_().add_(bias)
        if place == 0:
            options[:, :, EOS] = -torch.inf
        else:
            expected = slots.of(source.gather(1, step.cursor.minimum(lengths - 1)))
            options.scatter_(2, _repeats(history, expected), -torch.inf)
        options[ended] = -torch.inf
        options[:, :, PAD] = torch.where(ended, 0.0, -torch.inf)

        scores, best = options.add_(scores[:, :, None]).flatten(1).topk(min(width, options[0].numel()))
        scores = scores.masked_fill(scores < scores[:, :1] - _HOPELESS, -torch.inf)
        parents, slot = best // options.shape[2], best % options.shape[2]
        history = torch.cat([history[rows, parents], slot[:, :, None]], 2)
        ended = ended[rows, parents] | (slot == EOS)
        scores = scores.masked_fill(~ended & (place + 1 >= lengths + EXTRA_WORDS), -torch.inf)
        if (ended | scores.isinf()).all():
            break
        step = generator.step(memory, Step(*(part[rows, parents] for part in step)), slots.words[rows, slot])

    words = slots.words.gather(1, history.flatten(1)).view_as(history).tolist()
    totals = scores.masked_fill(~ended, -torch.inf).tolist()
    return [
        [(ids[: ids.index(EOS)], score) for ids, score in zip(*beam, strict=True) if score > -torch.inf]
        for beam in zip(words, totals, strict=True)
    ]


def _repeats(history: Tensor, expected: Tensor) -> Tensor:
    """Slots that would repeat one of the last two words, or a pair, unless the input has them next."""
    followers = history[:, :, 1:].masked_fill(history[:, :, :-1] != history[:, :, -1:], PAD)
    repeats = torch.cat([followers, history[:, :, -2:]], 2)
    return repeats.masked_fill(repeats == expected[:, :, None], PAD)
