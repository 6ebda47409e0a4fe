"""Fine-tuning the student's LoRA weights on examples."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, count, islice

import numpy as np
import torch
from torch import Tensor, nn

from restyle.limits import chunks
from restyle.models.recast.data import Example
from restyle.models.recast.lora import FrozenLinear
from restyle.models.recast.model import Student
from restyle.nn.batching import Ids
from restyle.nn.causal.attention import Packing
from restyle.nn.loop import Run, apply_gradients, fit, warm_then_decay
from restyle.nn.muon import Muon
from restyle.nn.quantization import fastest_format
from restyle.settings import Budget

_ENDING = 0.4  # of the steps
_TOKENS_IN_A_PASS = 300  # which bounds the memory


def fine_tune(
    student: Student,
    adapters: nn.Module,
    examples: Sequence[Example],
    finest: Sequence[Example],
    shortlist: Ids,
    budget: Budget,
    run: Run,
) -> None:
    """`adapters` is what `lora.adapt` gave. The softmax is over the shortlist, which has all the replies.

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
    tokens = torch.tensor(sorted(shortlist), device=run.device)
    head = FrozenLinear(student.output_layer[tokens], None, fastest_format(run.device))
    optimiser = Muon(adapters.parameters())

    def update(step: int) -> dict[str, float]:
        total = 0.0
        optimiser.zero_grad()
        for part in _passes(batches[step]):
            replies = torch.tensor([token for example in part for token in example.reply], device=run.device)
            logits, places = head(_states(student, part, run.device)), torch.searchsorted(tokens, replies)
            loss = nn.functional.cross_entropy(logits, places, reduction="sum") / usual
            loss.backward()
            total += loss.item()
        apply_gradients(optimiser, budget.rate * warm_then_decay(step, steps))
        return {"loss": total}

    fit(run, "pairs", steps, update, module=adapters, optimisers=[optimiser])


def _states(student: Student, examples: Sequence[Example], device: torch.device) -> Tensor:
    """From which each token of the replies should follow. The examples share a prompt, which is read once."""
    prompt, rows = examples[0].prompt, [[*example.start, *example.reply[:-1]] for example in examples]
    packing = Packing.of_texts(len(prompt), list(map(len, rows)), device)
    ends = islice(accumulate(map(len, rows), initial=len(prompt)), 1, None)
    wanted = [
        place for e, end in zip(examples, ends, strict=True) for place in range(end - len(e.reply), end)
    ]
    ids = torch.tensor([[*prompt, *(token for row in rows for token in row)]], device=device)
    inputs = {"position_ids": packing.positions, "packing": packing, "use_cache": False}
    return student.network(ids, **inputs, logits_to_keep=torch.tensor(wanted, device=device)).logits[0]


def _passes(batch: Sequence[Example]) -> Iterator[list[Example]]:
    for prompt in dict.fromkeys(example.prompt for example in batch):
        alike = (example for example in batch if example.prompt == prompt)
        yield from chunks(alike, lambda e: len(e.start) + len(e.reply), lambda: _TOKENS_IN_A_PASS)


def _batches(examples: Sequence[Example], size: int, random: np.random.Generator) -> Iterator[list[Example]]:
    order = (examples[row] for _ in count() for row in random.permutation(len(examples)))
    while True:
        yield list(islice(order, size))
