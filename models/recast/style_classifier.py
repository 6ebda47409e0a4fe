"""What recast learns from the labels: a classifier for reranking, and each token's style for the search."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from restyle.nn.batching import Ids
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig
from restyle.nn.lexicon import WordFeatures
from restyle.nn.loop import Run
from restyle.nn.pretraining import fit_classifier
from restyle.nn.word_vectors import principal_components

_PRIOR_USES = 1.0


def train_style_classifier(
    config: ClassifierConfig, embeddings: Tensor, sentences: Sequence[Ids], styles: Sequence[int], run: Run
) -> AttentionClassifier:
    """It starts from the base model's `embeddings`, so that it can read words that the corpus lacks."""
    torch.manual_seed(run.seed_for("critic"))
    vectors = principal_components(nn.functional.normalize(embeddings.cpu() - embeddings.cpu().mean(0)))
    # The corpus's tokens come first, since only they have a learnt part.
    used = sorted({0, 1}.union(*sentences))
    order = torch.tensor(used + sorted(set(range(len(vectors))).difference(used)))
    places = order.argsort().to(run.device)
    classifier = AttentionClassifier(config, 1, max(styles) + 1)
    classifier.embedding = words = WordFeatures(vectors[order], len(used), config.embedding)  # type: ignore[assignment]
    place_of = places.tolist()
    renumbered = [[place_of[token] for token in sentence] for sentence in sentences]
    fit_classifier(classifier, config, renumbered, styles, run, "critic", run.seed_for("critic"))
    with torch.no_grad():
        classifier.embedding = nn.Embedding.from_pretrained(words(places))
    return classifier


def fit_style_weights(tokens: int, sentences: Sequence[Ids], styles: Sequence[int]) -> Tensor:
    """[tokens, styles]: the log of each token's uses, as if all styles were of one size."""
    counts = np.zeros((tokens, max(styles) + 1))
    np.add.at(counts, (np.concatenate(sentences), np.repeat(styles, list(map(len, sentences)))), 1)
    return torch.from_numpy(np.log(counts * counts.sum(0).mean() / counts.sum(0) + _PRIOR_USES)).float()
