"""A linear classifier of words and runs of letters. It learns a style in seconds, in any language."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_matrix

from restyle.nn.logistic import fit_logistic
from restyle.text.languages.neutral import Language
from restyle.text.sentences import split_sentences

_PENALTY = 3.0
_RUN, _RUNS_WEIGHT = 4, 0.4  # letters; a word has several runs
_FOLDS = 4
_BIAS = ""

Features = dict[str, float]


class Labelled(NamedTuple):
    text: str
    has_style: bool
    group: int  # the sides of a pair share one, so that neither is tested on what the other taught


class NgramClassifier(NamedTuple):
    weights: dict[str, float]
    language: Language

    @classmethod
    def fitted(cls, examples: Sequence[Labelled], language: Language) -> tuple[Self, np.ndarray]:
        """With each example's score by a classifier that did not learn from it."""
        rows = [_features(example.text, language) for example in examples]
        columns = {name: place for place, name in enumerate(sorted(set().union(*rows)))}
        starts = np.cumsum([0, *map(len, rows)])
        values = [value for row in rows for value in row.values()]
        inputs = csr_matrix((values, [columns[name] for row in rows for name in row], starts))
        labels, folds = (
            np.array([e.has_style for e in examples]),
            np.array([e.group % _FOLDS for e in examples]),
        )
        held_out = np.zeros(len(examples))
        for fold in np.unique(folds):
            found = fit_logistic(inputs[folds != fold], labels[folds != fold], _PENALTY, balanced=True)
            held_out[folds == fold] = found[0] + inputs[folds == fold] @ found[1:]
        found = fit_logistic(inputs, labels, _PENALTY, balanced=True).round(3).tolist()
        weights = {name: weight for name, weight in zip([_BIAS, *columns], found, strict=True) if weight}
        return cls(weights, language), held_out

    def scores(self, texts: Sequence[str]) -> np.ndarray:
        """Log-odds that they have the style, which are not calibrated."""
        rows = (_features(text, self.language) | {_BIAS: 1} for text in texts)
        return np.array([sum(self.weights.get(name, 0) * n for name, n in row.items()) for row in rows])


def written_tokens(text: str, language: Language) -> list[str]:
    """With their capitals, which may be a part of the style."""
    return [text[token.start : token.end] for token in language.tokenize(text)]


def _features(text: str, language: Language) -> Features:
    """No token has a space in it, so the other features' names do."""
    tokens = written_tokens(text, language)
    padded = [f" {token.lower()} " for token in tokens]
    runs = (f"in {word[n : n + _RUN]}" for word in padded for n in range(len(word) - _RUN + 1))
    words = [token for token in tokens if token.isalnum()] or [""]
    return {
        **dict.fromkeys(tokens, 1.0),
        **dict.fromkeys(runs, _RUNS_WEIGHT),
        "opens in upper case" if text[:1].isupper() else "opens in lower case": 1.0,
        "ends in " + ("a word" if text[-1:].isalnum() else text[-1:]): 1.0,
        "sentence length": 2 * math.log(len(words) / max(1, len(split_sentences(text, language)))),
        "word length": fmean(map(len, words)),
    }
