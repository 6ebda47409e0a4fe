"""Fine-tuning the student's LoRA weights on examples."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np
from torch import nn

from restyle.models.recast.data import Example
from restyle.models.recast.likelihood import Likelihood, passes
from restyle.nn.loop import Run, apply_gradients, fit, warm_then_decay
from restyle.nn.muon import Muon
from restyle.settings import Budget

_ENDING = 0.4  # of the steps


def fine_tune(
    likelihood: Likelihood,
    adapters: nn.Module,
    examples: Sequence[Example],
    finest: Sequence[Example],
    budget: Budget,
    run: Run,
) -> None:
    """`adapters` is what `lora.adapt` gave.

    All examples teach it words, and it takes its manner from the last, so it ends on the `finest`
    (as in Wang et al. 2018, "Denoising neural machine translation training").
    """
    steps, random = budget.steps_for(len(examples)), np.random.default_rng(run.seed_for("order"))
    last = round(_ENDING * steps) if finest else 0
    batches = [
        *islice(_batches(examples, budget.batch, random), steps - last),
        *islice(_batches(finest, budget.batch, random), last),
    ]
    usual = budget.batch * float(np.mean([len(example.reply) for example in examples]))
    optimiser = Muon(adapters.parameters())

    def update(step: int) -> dict[str, float]:
        batch, total = batches[step], 0.0
        optimiser.zero_grad()
        for part in passes(batch):
            loss = likelihood.nll(part) / usual
            loss.backward()
            total += loss.item()
        apply_gradients(optimiser, budget.rate * warm_then_decay(step, steps))
        return {"loss": total}

    fit(run, "pairs", steps, update, module=adapters, optimisers=[optimiser])


def _batches(items: Sequence[Example], size: int, random: np.random.Generator) -> Iterator[list[Example]]:
    order = (items[row] for _ in count() for row in random.permutation(len(items)))
    while True:
        yield list(islice(order, size))
