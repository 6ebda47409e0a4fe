"""The judges' estimate: the chance that a reader accepts a rewrite, before any verdict of the user's.

That is the chance that it has the style, times the chance that it is faithful and well written.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit, log_expit

from restyle.metrics.calibration import Calibration, Opinion, Scorer, log_odds
from restyle.metrics.ngram_classifier import written_tokens
from restyle.metrics.weights import UNJUDGED_FLUENCY, WEIGHTS
from restyle.styles.terms import Terms
from restyle.text.languages import ENGLISH
from restyle.text.languages.neutral import Language
from restyle.text.view import View

_SUREST = 8.0  # log-odds of the style
_LEAST_GAP = 0.5  # so that a classifier that has earned no slope sees no progress

Weights = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Acceptance:
    """For one target style."""

    calibration: Calibration
    language: Language
    score: Scorer
    opinion: Opinion | None = None
    terms: Terms | None = None  # the style file's

    @property
    def faithful(self) -> str:
        """Which of the weights."""
        return "faithful" if self.language is ENGLISH else "faithful outside English"

    def chances(
        self, sources: Sequence[str], outputs: Sequence[str], weights: Weights = WEIGHTS
    ) -> np.ndarray:
        found = _regression(weights["style"], self.style_features(sources, outputs))
        if edited := [n for n, output in enumerate(outputs) if output != sources[n]]:
            found[edited] *= self._faithfulness(
                [sources[n] for n in edited], [outputs[n] for n in edited], weights
            )
        return found * [self.is_allowed(output) for output in outputs]

    def is_allowed(self, output: str) -> bool:
        return bool(output.strip()) and not (self.terms and self.terms.found(View.of(output).text))

    def style_features(self, sources: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
        """How much was edited, how surprising the style would be in the output, and how far it has come."""
        before, after = (
            self.calibration.style(texts, self.language, self.opinion).clip(-_SUREST, _SUREST)
            for texts in (sources, outputs)
        )
        progress = (after - before) / (min(self.calibration.gap, 2 * _SUREST) + _LEAST_GAP)
        edited = np.sqrt(list(map(self._distance, sources, outputs)))
        return np.c_[edited, -log_expit(after), progress.clip(-1, 1.5)]

    def faithful_features(self, sources: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
        """Its meaning and, in English, its want of fluency, each against the calibration's midpoint."""
        meaning, fluency = map(log_odds, zip(*self.score(sources, outputs), strict=True))
        found = np.c_[meaning - self.calibration.meaning, -log_expit(fluency - self.calibration.fluency)]
        return found if self.language is ENGLISH else found[:, :1]

    def _faithfulness(self, sources: Sequence[str], outputs: Sequence[str], weights: Weights) -> np.ndarray:
        if self.calibration.meaning is not None:
            return _regression(weights[self.faithful], self.faithful_features(sources, outputs))
        # With no pair to go by, the two scores count as the chances that they were fitted to be.
        scores = self.score(sources, outputs)
        return np.array([kept * (UNJUDGED_FLUENCY if fluent is None else fluent) for kept, fluent in scores])

    def _distance(self, source: str, output: str) -> float:
        """The share of their tokens, and of their pairs of tokens, that the two do not have in common."""
        tokens = (written_tokens(text, self.language) for text in (source, output))
        first, second = (Counter([*words, *pairwise(["", *words, ""])]) for words in tokens)
        return 1 - 2 * (first & second).total() / (first.total() + second.total())


def _regression(weights: Sequence[float], features: np.ndarray) -> np.ndarray:
    return expit(weights[0] + features @ weights[1:])
