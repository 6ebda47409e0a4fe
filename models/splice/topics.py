"""What a word is about, whatever its style: "slow" and "fast" both go with "delivery". V: words."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import svds

from restyle.nn.lexicon import COMMON, Lexicon, Sentence

_DIMENSIONS = 64
_NEUTRAL = 1.0  # log-odds between styles, under which a word may be a topic


def topic_vectors(clauses: Sequence[Sentence], lexicon: Lexicon) -> torch.Tensor:
    """[V, D]: the neutral words that share a word's clauses, beside its pretrained vector."""
    parts = (_by_company(clauses, lexicon), lexicon.vectors.numpy())
    return torch.nn.functional.normalize(
        torch.tensor(np.hstack([_unstyled(p, lexicon) for p in parts]))
    ).float()


def _by_company(clauses: Sequence[Sentence], lexicon: Lexicon) -> np.ndarray:
    """Positive mutual information, in fewer dimensions (Levy and Goldberg 2014)."""
    words, ends = np.concatenate(clauses), np.cumsum([0, *map(len, clauses)])
    uses = sparse.csr_array((np.ones(len(words)), words, ends), (len(clauses), len(lexicon.vocabulary)))
    is_topic = (np.ptp(lexicon.weights.numpy(), axis=1) < _NEUTRAL) & (lexicon.surprisal > COMMON)
    pairs = (uses.T @ uses[:, np.flatnonzero(is_topic & (lexicon.counts.numpy() > 1))]).tocoo()
    if (rank := min(_DIMENSIONS, min(pairs.shape) - 1)) < 1:
        return np.zeros((len(lexicon.vocabulary), 1))
    expected = pairs.sum(1)[pairs.row] * pairs.sum(0)[pairs.col] / pairs.sum()
    pairs.data = np.log(pairs.data / expected).clip(min=1e-6) / (1 + pairs.data**-0.5)  # rare pairs say less
    left, sizes, _ = svds(pairs.tocsr(), rank, random_state=0)
    vectors = left * sizes**0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return vectors - vectors.mean(0)


def _unstyled(vectors: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Without the directions in which the styles' words differ."""
    weights = lexicon.weights.numpy() * lexicon.counts.numpy()[:, None] ** 0.5
    directions, _ = np.linalg.qr(vectors.T @ (weights[:, 1:] - weights[:, :1]))
    return vectors - vectors @ directions @ directions.T
