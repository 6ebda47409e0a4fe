"""How much each word carries a style by itself. V: words, S: styles, D: vector size."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from restyle.nn.vocabulary import SPECIALS


def weigh_words(
    sentences: Sequence[Sequence[int]], styles: Sequence[int], vectors: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression's weights, and each word's uses if all styles were of one size. Both [V, S].

    It credits "rude", where ratios of counts would also blame the "manager" that it comes with. A weight is a
    linear function of the word's vector [V, D] plus a part of its own, so that a word that the corpus hardly
    has gets the weight of words like it. D may be 0.
    """
    size, words, ends = len(vectors), np.concatenate(sentences), np.cumsum([0, *map(len, sentences)])
    counts = np.bincount(words, minlength=size)
    bags = sparse.csr_array((words >= len(SPECIALS), words, ends), (len(sentences), size), np.float64)
    bags.sum_duplicates()
    bags.data = bags.data.clip(max=1)
    labels = np.eye(max(styles) + 1)[list(styles)]
    balance = labels @ (labels.sum(0).mean() / labels.sum(0))[:, None]
    features = 3 * vectors  # scaled, so that one penalty suits both parts
    # Steps in units of a word's own spread, or the commonest words would hold back all the others.
    unit = np.concatenate(
        [(1 + counts / 30) ** -0.5, np.full(vectors.shape[1], (1 + len(labels) / 100) ** -0.5)]
    )

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        parts = flat.reshape(len(unit), -1) * unit[:, None]
        return parts, parts[:size] + features @ parts[size:]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parts, weights = unpack(flat)
        log_p = special.log_softmax(bags @ weights, 1)
        slope = bags.T @ (balance * (np.exp(log_p) - labels))
        gradient = np.concatenate([slope, features.T @ slope]) + 2 * penalty * parts
        loss = penalty * (parts**2).sum() - (balance * labels * log_p).sum()
        return loss, (gradient * unit[:, None]).ravel()

    start = np.zeros(len(unit) * labels.shape[1])
    best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 80})
    return unpack(best.x)[1], bags.T @ (balance * labels)
