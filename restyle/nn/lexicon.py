"""What graft and the checker know about single words. V: words, S: styles, D: vector size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from restyle.nn.corpus import Corpus
from restyle.nn.vocabulary import SPECIALS, Vocabulary

Sentence = tuple[int, ...]

MAX_SENTENCES = 400_000  # of the corpus, for word weights, mining and evidence
STYLED = 1.8  # log-odds at which a word is as likely to carry a style as not
COMMON = 4.0  # nats of surprisal, up to which a word holds the sentence together and says little


@dataclass(frozen=True)
class Lexicon:
    """The shared vocabulary, under the same ids, and after it the words that only have a vector."""

    vocabulary: Vocabulary
    vectors: Tensor  # [V, D], of length 1, or 0 without a pretrained model
    weights: Tensor  # [V, S], how far the word itself speaks for each style
    counts: Tensor  # [V], in the corpus
    _log_odds: dict[tuple[int, int], np.ndarray] = field(default_factory=dict, init=False)

    def style_log_odds(self, source: int, target: int) -> np.ndarray:
        """[V] log-odds that a word adds for `source` against `target`."""
        if (source, target) not in self._log_odds:
            self._log_odds[source, target] = (self.weights[:, source] - self.weights[:, target]).numpy()
        return self._log_odds[source, target]

    @cached_property
    def surprisal(self) -> np.ndarray:
        """[V] nats: how rare each word is."""
        return -((self.counts + 1) / (self.counts.sum() + len(self.counts))).log().numpy()

    def encode(self, words: Sequence[str]) -> Sentence:
        return tuple(self.vocabulary.encode(words))


def rows_by_style(corpus: Corpus) -> list[list[int]]:
    """Training rows, evenly thinned in the styles that have more than their share of MAX_SENTENCES."""
    styles, share = np.asarray(corpus.train.styles), MAX_SENTENCES // len(corpus.styles)
    groups = [np.flatnonzero(styles == style) for style in range(len(corpus.styles))]
    return [rows[np.linspace(0, len(rows) - 1, min(len(rows), share), dtype=int)].tolist() for rows in groups]


def fit_lexicon(corpus: Corpus, vocabulary: Vocabulary, vectors: Tensor) -> Lexicon:
    from restyle.nn.regression import weigh_words  # SciPy is slow to import; rewriting needs none

    rows = [row for of_style in rows_by_style(corpus) for row in of_style]
    sentences = [vocabulary.encode(corpus.train.words[row]) for row in rows]
    styles = [corpus.train.styles[row] for row in rows]
    weights = discounted(*weigh_words(sentences, styles, vectors.double().numpy(), penalty=1.0))
    words = np.concatenate(sentences)
    counts = np.bincount(words, minlength=len(vocabulary))
    weights[: len(SPECIALS)] = 0
    bound, partners = bound_words(words, counts)
    weights[bound] += weights[partners]
    return Lexicon(vocabulary, vectors, torch.tensor(weights, dtype=torch.float32), torch.tensor(counts))


def discounted(weights: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Shrink the weight of a word that every style uses freely, such as "was" or "!". Both are [V, S]."""
    weights = weights - weights.mean(1, keepdims=True)
    # A word that is seldom seen is taken to be used as its weight says.
    skew = np.log(uses + 5 * np.exp(weights) / np.exp(weights).sum(1, keepdims=True))
    skew -= skew.mean(1, keepdims=True)
    return weights * (skew * weights / (weights**2 + 1e-9)).clip(0, 1) ** 0.4


def bound_words(text: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Words that are hardly ever seen without one next word ("wo" and "n't"), and those next words.

    The regression splits such a pair's weight at will, but they come and go together.
    """
    pairs, together = np.unique(text[:-1] * len(counts) + text[1:], return_counts=True)
    first, second = np.divmod(pairs, len(counts))
    bound = (together >= 10) & (together > 0.95 * counts[first]) & (first >= len(SPECIALS))
    return first[bound], second[bound]


class WordFeatures(nn.Module):
    """An embedding: a projection of what the lexicon knows, plus a learnt part for the corpus's own words."""

    known: Tensor

    def __init__(self, known: Tensor, learnt_words: int, size: int) -> None:
        super().__init__()
        self.register_buffer("known", known, persistent=False)
        self.projection = nn.Linear(known.shape[1], size)
        nn.init.normal_(self.projection.weight, std=0.2)
        self.learnt = nn.Embedding(learnt_words, size, padding_idx=0)
        nn.init.normal_(self.learnt.weight[1:], std=0.03)

    def forward(self, ids: Tensor) -> Tensor:
        if not self.training:  # candidates share most of their words, so each word is projected once
            words, places = ids.unique(return_inverse=True)
            return self._embed(words)[places]
        return self._embed(ids)

    def _embed(self, ids: Tensor) -> Tensor:
        is_learnt = ids < self.learnt.num_embeddings
        if self.training:  # so that a word's vector alone is enough, as it has to be for an unseen word
            is_learnt &= torch.rand(ids.shape, device=ids.device) > 0.15
        return self.projection(self.known[ids]) + self.learnt(ids * is_learnt)
