"""Fine-tuning the student's LoRA weights on examples."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np
import torch
from torch import nn

from restyle.models.recast.data import Example
from restyle.models.recast.model import Student
from restyle.nn.batching import Ids, alike_in_length
from restyle.nn.loop import Run, apply_gradients, fit, warm_then_decay
from restyle.nn.muon import Muon
from restyle.nn.quantization import fastest_format
from restyle.settings import Budget

_BATCHES_SORTED_TOGETHER = 40
_ENDING = 0.4  # of the steps
_TOKENS_IN_A_PASS = 1000  # of a side, which bounds the memory


def fine_tune(
    student: Student,
    adapters: nn.Module,
    examples: Sequence[Example],
    finest: Sequence[Example],
    shortlist: Ids,
    budget: Budget,
    run: Run,
    phase: str,
) -> None:
    """`adapters` is what `lora.adapt` gave. The softmax is over the shortlist and the examples' tokens.

    All examples teach it words, and it takes its manner from the last, so it ends on the `finest`
    (as in Wang et al. 2018, "Denoising neural machine translation training").
    """
    steps, random = budget.steps_for(len(examples)), np.random.default_rng(run.seed_for(phase))
    last = round(_ENDING * steps) if finest else 0
    batches = [
        *_batches(examples, budget.batch, steps - last, random),
        *_batches(finest, budget.batch, last, random),
    ]
    usual = budget.batch * float(np.mean([len(example.target) + 1 for example in examples]))
    written = set(shortlist).union(*(example.target for example in (*examples, *finest)))
    tokens = torch.tensor(sorted(written), device=run.device)
    head, optimiser = student.frozen_head(tokens, fastest_format(run.device)), Muon(adapters.parameters())

    def update(step: int) -> dict[str, float]:
        batch, total = batches[step], 0.0
        optimiser.zero_grad()
        for rows in alike_in_length([max(example, key=len) for example in batch], _TOKENS_IN_A_PASS):
            states, wanted = student.states_for(*zip(*(batch[row] for row in rows), strict=True))
            places = torch.searchsorted(tokens, wanted)
            loss = nn.functional.cross_entropy(head(states), places, reduction="sum") / usual
            loss.backward()
            total += loss.item()
        apply_gradients(optimiser, budget.rate * warm_then_decay(step, steps))
        return {"loss": total}

    fit(run, phase, steps, update, module=adapters, optimisers=[optimiser])


def _batches(
    examples: Sequence[Example], size: int, steps: int, random: np.random.Generator
) -> Iterator[list[Example]]:
    """Each of like lengths, since padding costs as much as text."""
    order = (examples[row] for _ in count() for row in random.permutation(len(examples)))
    for done in range(0, steps, _BATCHES_SORTED_TOGETHER):
        drawn = islice(order, size * min(_BATCHES_SORTED_TOGETHER, steps - done))
        alike = sorted(drawn, key=lambda example: max(map(len, example)))
        yield from (alike[first : first + size] for first in random.permutation(range(0, len(alike), size)))
