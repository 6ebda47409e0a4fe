"""Fine-tuning the student's LoRA weights: on examples, and then on the better against the worse of two."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from restyle.models.recast.data import Example, Preference
from restyle.models.recast.likelihood import Likelihood, passes
from restyle.nn.loop import Run, apply_gradients, fit, warm_then_decay
from restyle.nn.muon import Muon
from restyle.settings import Budget

T = TypeVar("T")

_ENDING = 0.4  # of the steps
_BETA, _NLL_WEIGHT = 0.1, 0.5
_SCORED_AT_ONCE = 128  # examples, between two checkpoints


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
        for rows in passes([[example] for example in batch]):
            loss = likelihood.nlls([batch[row] for row in rows]).sum() / usual
            loss.backward()
            total += loss.item()
        apply_gradients(optimiser, budget.rate * warm_then_decay(step, steps))
        return {"loss": total}

    fit(run, "pairs", steps, update, module=adapters, optimisers=[optimiser])


def tune_on_preferences(
    likelihood: Likelihood, adapters: nn.Module, preferences: Sequence[Preference], budget: Budget, run: Run
) -> None:
    """DPO (Rafailov et al. 2023, Eq. 7), with the better reply's NLL as in Pang et al. 2024.

    The reference model is the student as it is now.
    """
    steps, random = budget.steps_for(len(preferences)), np.random.default_rng(run.seed_for("preferences"))
    if not steps:
        return
    batches = list(islice(_batches(preferences, budget.batch, random), steps))
    examples = [example for batch in batches for preference in batch for example in preference]
    known = run.map_batches("reference", examples, _SCORED_AT_ONCE, lambda part, _: likelihood.of_each(part))
    references = torch.tensor(list(known), device=run.device).view(steps, budget.batch, 2)
    optimiser = Muon(adapters.parameters())

    def update(step: int) -> dict[str, float]:
        batch, totals = batches[step], torch.zeros(2)
        optimiser.zero_grad()
        for rows in passes(batch):
            nlls = likelihood.nlls([example for row in rows for example in batch[row]]).view(-1, 2)
            better, worse = (references[step, rows] - nlls).unbind(1)
            lengths = torch.tensor([len(batch[row].better.reply) for row in rows], device=run.device)
            preference = -nn.functional.logsigmoid(_BETA * (better - worse)).sum() / budget.batch
            nll = (nlls[:, 0] / lengths).sum() / budget.batch
            (preference + _NLL_WEIGHT * nll).backward()
            totals += torch.tensor([preference.item(), nll.item()])
        apply_gradients(optimiser, budget.rate * warm_then_decay(step, steps))
        return dict(zip(("preference", "loss"), totals.tolist(), strict=True))

    fit(run, "preferences", steps, update, module=adapters, optimisers=[optimiser])


def _batches(items: Sequence[T], size: int, random: np.random.Generator) -> Iterator[list[T]]:
    order = (items[row] for _ in count() for row in random.permutation(len(items)))
    while True:
        yield list(islice(order, size))
