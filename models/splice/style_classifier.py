"""Splice's style classifier: a logistic regression on character n-grams. R: n-grams, S: styles."""

from collections.abc import Sequence

import numpy as np

from restyle.models.splice.clauses import Letters, clause_spans, letters_of, ngrams_of
from restyle.text.words import Words


class StyleClassifier:
    def __init__(self, ngrams: Sequence[Letters], weights: np.ndarray) -> None:
        """`weights` is [R, S]."""
        self.ngrams, self.weights = ngrams, weights
        self._rows = {ngram: row for row, ngram in enumerate(ngrams)}

    def logits(self, words: Words) -> np.ndarray:
        """[S], of a clause or a sentence."""
        return self.weights[[self._rows[ngram] for ngram in _ngrams_in(words) if ngram in self._rows]].sum(0)

    def odds(self, words: Words, style: int, other: int) -> float:
        logits = self.logits(words)
        return float(logits[style] - logits[other])


def _ngrams_in(words: Words) -> list[Letters]:
    ngrams = (ngram for span in clause_spans(words) for ngram in ngrams_of(letters_of(words[span]), 1, 2, 3))
    return [ngram for ngram in dict.fromkeys(ngrams) if any(ngram)]
