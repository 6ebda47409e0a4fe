"""Teaching the student from pairs, and its classifier from labels. Both read the base model's tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from restyle.models.common.batching import Batches, Ids
from restyle.models.common.classifier import AttentionClassifier, hide_words
from restyle.models.common.config import ClassifierConfig
from restyle.models.common.lexicon import WordFeatures
from restyle.models.common.loop import Run, minimise
from restyle.models.precision import fastest_format
from restyle.models.recast.core.network import Student
from restyle.models.settings import Budget

_VECTOR_SIZE = 192
_PRIOR_USES = 1.0
_BATCHES_SORTED_TOGETHER = 40


class Lesson(NamedTuple):
    source: Ids
    target: Ids


def teach(
    student: Student,
    learnt: nn.Module,
    lessons: Sequence[Lesson],
    shortlist: Ids,
    budget: Budget,
    run: Run,
    phase: str,
) -> None:
    """`learnt` is what `adapters.adapt` gave. The softmax is over the shortlist and the lessons' tokens."""
    batches = _batches(lessons, budget.batch, budget.steps_for(len(lessons)), run.seed_for(phase))
    usual = budget.batch * float(np.mean([len(lesson.target) + 1 for lesson in lessons]))
    tokens = torch.tensor(sorted(set(shortlist).union(*(own.target for own in lessons))), device=run.device)
    head = student.frozen_head(tokens, fastest_format(run.device))

    def losses(step: int) -> dict[str, Tensor]:
        states, wanted = student.states_for(*zip(*(lessons[row] for row in batches[step]), strict=True))
        places = torch.searchsorted(tokens, wanted)
        return {"loss": nn.functional.cross_entropy(head(states), places, reduction="sum") / usual}

    minimise(run, phase, learnt, budget, len(lessons), losses)


def _batches(lessons: Sequence[Lesson], size: int, steps: int, seed: int) -> list[list[int]]:
    """Each of like lengths, since padding costs as much as text."""
    random = np.random.default_rng(seed)
    epochs = -(-steps * size // len(lessons))
    order = [row for _ in range(epochs) for row in random.permutation(len(lessons)).tolist()][: steps * size]
    batches = []
    for start in range(0, len(order), together := size * _BATCHES_SORTED_TOGETHER):
        rows = sorted(order[start : start + together], key=lambda row: max(map(len, lessons[row])))
        batches += [rows[first : first + size] for first in random.permutation(range(0, len(rows), size))]
    return batches


def train_critic(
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
    critic = AttentionClassifier(config, 1, max(styles) + 1)
    critic.embedding = words = WordFeatures(vectors[order], len(used), config.embedding)  # type: ignore[assignment]
    critic.to(run.device)
    batches = Batches(list(map(len, sentences)), config.budget.batch, run.seed_for("critic"), styles)

    def losses(step: int) -> dict[str, Tensor]:
        ids = places[torch.tensor([sentences[row] for row in batches[step]], device=run.device)]
        wanted = torch.tensor([styles[row] for row in batches[step]], device=run.device)
        return {"loss": nn.functional.cross_entropy(critic(hide_words(ids, config.unknown))[0], wanted)}

    minimise(run, "critic", critic, config.budget, len(sentences), losses)
    with torch.no_grad():
        critic.embedding = nn.Embedding.from_pretrained(words(places))
    return critic


def count_leans(tokens: int, sentences: Sequence[Ids], styles: Sequence[int]) -> Tensor:
    """[tokens, styles]: the log of each token's uses, as if all styles were of one size."""
    counts = np.zeros((tokens, max(styles) + 1))
    np.add.at(counts, (np.concatenate(sentences), np.repeat(styles, list(map(len, sentences)))), 1)
    return torch.from_numpy(np.log(counts * counts.sum(0).mean() / counts.sum(0) + _PRIOR_USES)).float()
