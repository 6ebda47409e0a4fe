"""Teaching the student from pairs, and its classifier from labels. Both read the base model's tokens."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from restyle.models.recast.model import Student
from restyle.nn.batching import Batches, Ids, alike_in_length
from restyle.nn.classifier import AttentionClassifier, hide_words
from restyle.nn.config import ClassifierConfig
from restyle.nn.lexicon import WordFeatures
from restyle.nn.loop import Run, apply_gradients, fit, minimise, warm_then_decay
from restyle.nn.muon import Muon
from restyle.nn.quantization import fastest_format
from restyle.settings import Budget

_VECTOR_SIZE = 192
_PRIOR_USES = 1.0
_BATCHES_SORTED_TOGETHER = 40
_ENDING = 0.4  # of the steps
_TOKENS_IN_A_PASS = 1000  # of a side, which bounds the memory


class Example(NamedTuple):
    source: Ids
    target: Ids


def fine_tune(
    student: Student,
    learnt: nn.Module,
    examples: Sequence[Example],
    finest: Sequence[Example],
    shortlist: Ids,
    budget: Budget,
    run: Run,
    phase: str,
) -> None:
    """`learnt` is what `adapters.adapt` gave. The softmax is over the shortlist and the examples' tokens.

    All lessons teach it words, and it takes its manner from the last, so it ends on the `finest`
    (as in Wang et al. 2018, "Denoising neural machine translation training").
    """
    steps, random = budget.steps_for(len(examples)), np.random.default_rng(run.seed_for(phase))
    last = round(_ENDING * steps) if finest else 0
    batches = [
        *_batches(examples, budget.batch, steps - last, random),
        *_batches(finest, budget.batch, last, random),
    ]
    usual = budget.batch * float(np.mean([len(example.target) + 1 for example in examples]))
    written = set(shortlist).union(*(own.target for own in (*examples, *finest)))
    tokens = torch.tensor(sorted(written), device=run.device)
    head, optimiser = student.frozen_head(tokens, fastest_format(run.device)), Muon(learnt.parameters())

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

    fit(run, phase, steps, update, module=learnt, optimisers=[optimiser])


def _batches(
    examples: Sequence[Example], size: int, steps: int, random: np.random.Generator
) -> Iterator[list[Example]]:
    """Each of like lengths, since padding costs as much as text."""
    order = (examples[row] for _ in count() for row in random.permutation(len(examples)))
    for done in range(0, steps, _BATCHES_SORTED_TOGETHER):
        drawn = islice(order, size * min(_BATCHES_SORTED_TOGETHER, steps - done))
        alike = sorted(drawn, key=lambda example: max(map(len, example)))
        yield from (alike[first : first + size] for first in random.permutation(range(0, len(alike), size)))


def train_style_classifier(
    config: ClassifierConfig, embeddings: Tensor, sentences: Sequence[Ids], styles: Sequence[int], run: Run
) -> AttentionClassifier:
    """It starts from the base model's `embeddings`, so that it can read words that the corpus lacks."""
    torch.manual_seed(run.seed_for("critic"))
    vectors = nn.functional.normalize(embeddings.cpu() - embeddings.cpu().mean(0))
    vectors = nn.functional.normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors)[1][:, -_VECTOR_SIZE:])
    # The corpus's tokens come first, since only they have a learnt part.
    used = sorted({0, 1}.union(*sentences))
    order = torch.tensor(used + sorted(set(range(len(vectors))).difference(used)))
    places = order.argsort().to(run.device)
    style_classifier = AttentionClassifier(config, 1, max(styles) + 1)
    style_classifier.embedding = words = WordFeatures(vectors[order], len(used), config.embedding)  # type: ignore[assignment]
    style_classifier.to(run.device)
    batches = Batches(list(map(len, sentences)), config.budget.batch, run.seed_for("critic"), styles)

    def losses(step: int) -> dict[str, Tensor]:
        ids = places[torch.tensor([sentences[row] for row in batches[step]], device=run.device)]
        wanted = torch.tensor([styles[row] for row in batches[step]], device=run.device)
        return {
            "loss": nn.functional.cross_entropy(style_classifier(hide_words(ids, config.unknown))[0], wanted)
        }

    minimise(run, "critic", style_classifier, config.budget, len(sentences), losses)
    with torch.no_grad():
        style_classifier.embedding = nn.Embedding.from_pretrained(words(places))
    return style_classifier


def fit_style_weights(tokens: int, sentences: Sequence[Ids], styles: Sequence[int]) -> Tensor:
    """[tokens, styles]: the log of each token's uses, as if all styles were of one size."""
    counts = np.zeros((tokens, max(styles) + 1))
    np.add.at(counts, (np.concatenate(sentences), np.repeat(styles, list(map(len, sentences)))), 1)
    return torch.from_numpy(np.log(counts * counts.sum(0).mean() / counts.sum(0) + _PRIOR_USES)).float()
