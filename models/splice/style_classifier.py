"""Splice's style classifier: a logistic regression on character n-grams. R: n-grams, S: styles."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from restyle.models.splice.clauses import Letters, clause_spans, letters_of, ngrams_of
from restyle.nn.vocabulary import SPECIALS
from restyle.text.words import Words

_FEWEST_USES = 4
_PENALTY = 2.0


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


def fit_style_classifier(sentences: Sequence[Words], styles: Sequence[int]) -> StyleClassifier:
    """On each sentence, and on each of its clauses under its label.

    Clauses alone would count the complaints of a good review as praise, and sentences alone would credit only
    their strongest words.
    """
    from restyle.nn.regression import weigh_words  # SciPy is slow to import; rewriting needs none

    examples = [
        (_ngrams_in(part), style)
        for words, style in zip(sentences, styles, strict=True)
        for part in (words, *(words[span] for span in clause_spans(words)))
    ]
    uses = Counter(ngram for ngrams, _ in examples for ngram in ngrams)
    known = [ngram for ngram, count in uses.items() if count >= _FEWEST_USES]
    ids = {ngram: number for number, ngram in enumerate(known, len(SPECIALS))}
    bags = [[0, *(ids[ngram] for ngram in ngrams if ngram in ids)] for ngrams, _ in examples]
    no_vectors = np.empty((len(SPECIALS) + len(known), 0))
    weights, _ = weigh_words(bags, [style for _, style in examples], no_vectors, _PENALTY)
    return StyleClassifier(known, weights[len(SPECIALS) :].astype(np.float32))


def _ngrams_in(words: Words) -> list[Letters]:
    ngrams = (ngram for span in clause_spans(words) for ngram in ngrams_of(letters_of(words[span]), 1, 2, 3))
    return [ngram for ngram in dict.fromkeys(ngrams) if any(ngram)]
