"""What recast learns from the labels: a classifier for reranking, and each token's style for the search."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from restyle.nn.batching import Batches, Ids
from restyle.nn.classifier import AttentionClassifier, hide_words
from restyle.nn.config import ClassifierConfig
from restyle.nn.lexicon import WordFeatures
from restyle.nn.loop import Run, minimise

_VECTOR_SIZE = 192
_PRIOR_USES = 1.0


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
    classifier = AttentionClassifier(config, 1, max(styles) + 1)
    classifier.embedding = words = WordFeatures(vectors[order], len(used), config.embedding)  # type: ignore[assignment]
    classifier.to(run.device)
    batches = Batches(list(map(len, sentences)), config.budget.batch, run.seed_for("critic"), styles)

    def losses(step: int) -> dict[str, Tensor]:
        ids = places[torch.tensor([sentences[row] for row in batches[step]], device=run.device)]
        wanted = torch.tensor([styles[row] for row in batches[step]], device=run.device)
        return {"loss": nn.functional.cross_entropy(classifier(hide_words(ids, config.unknown))[0], wanted)}

    minimise(run, "critic", classifier, config.budget, len(sentences), losses)
    with torch.no_grad():
        classifier.embedding = nn.Embedding.from_pretrained(words(places))
    return classifier


def fit_style_weights(tokens: int, sentences: Sequence[Ids], styles: Sequence[int]) -> Tensor:
    """[tokens, styles]: the log of each token's uses, as if all styles were of one size."""
    counts = np.zeros((tokens, max(styles) + 1))
    np.add.at(counts, (np.concatenate(sentences), np.repeat(styles, list(map(len, sentences)))), 1)
    return torch.from_numpy(np.log(counts * counts.sum(0).mean() / counts.sum(0) + _PRIOR_USES)).float()
