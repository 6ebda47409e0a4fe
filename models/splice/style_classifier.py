"""Splice's style classifier: a logistic regression on runs of letters. R: runs, S: styles."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from restyle.models.splice.clauses import Letters, clause_spans, letters_of, runs_of
from restyle.nn.vocabulary import SPECIALS
from restyle.text.words import Words

_FEWEST_USES = 4
_PENALTY = 2.0


class StyleClassifier:
    def __init__(self, runs: Sequence[Letters], weights: np.ndarray) -> None:
        """`weights` is [R, S]."""
        self.runs, self.weights = runs, weights
        self._rows = {run: row for row, run in enumerate(runs)}

    def logits(self, words: Words) -> np.ndarray:
        """[S], of a clause or a sentence."""
        return self.weights[[self._rows[run] for run in _runs_in(words) if run in self._rows]].sum(0)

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
        (_runs_in(part), style)
        for words, style in zip(sentences, styles, strict=True)
        for part in (words, *(words[span] for span in clause_spans(words)))
    ]
    uses = Counter(run for runs, _ in examples for run in runs)
    known = [run for run, count in uses.items() if count >= _FEWEST_USES]
    ids = {run: number for number, run in enumerate(known, len(SPECIALS))}
    bags = [[0, *(ids[run] for run in runs if run in ids)] for runs, _ in examples]
    no_vectors = np.empty((len(SPECIALS) + len(known), 0))
    weights, _ = weigh_words(bags, [style for _, style in examples], no_vectors, _PENALTY)
    return StyleClassifier(known, weights[len(SPECIALS) :].astype(np.float32))


def _runs_in(words: Words) -> list[Letters]:
    runs = (run for span in clause_spans(words) for run in runs_of(letters_of(words[span]), 1, 2, 3))
    return [run for run in dict.fromkeys(runs) if any(run)]
