"""Quality estimation with no training: the chance that a rewrite has the style, times that it is faithful."""

import math
from collections.abc import Sequence

from restyle.method import Candidate
from restyle.quality import weights
from restyle.quality.check import Check
from restyle.quality.examples import Examples, Features
from restyle.styles.guide import StyleGuide

_LOSES_A_NUMBER = 0.1  # the most that such a rewrite is trusted
_ALL_COPY = 0.8  # the least, if every answer is a copy; the suite cannot tell, having few texts in style
_GOOD_ENOUGH = 0.6  # a text with this chance of having the style is left, even for a likelier rewrite
_FIRST = 0.3  # log-odds for the first candidate, which is the best of them more often than the features tell


class Estimator:
    def __init__(self, guide: StyleGuide) -> None:
        self.examples = Examples(guide)

    def check(self, source: str, text: str, candidates: Sequence[Candidate]) -> Check:
        """`text` is the source, or that of one of the `candidates` for it."""
        features = self.examples.features(source, text, candidates)
        style = _chance(features, weights.HAS_THE_STYLE)
        faithful = 1.0 if text == source else _chance(features, weights.IS_FAITHFUL)
        if all(candidate.text == source for candidate in candidates):
            style = max(style, _ALL_COPY)
        if self.examples.loses_a_number(source, text):
            faithful = min(faithful, _LOSES_A_NUMBER)
        quality = style * faithful
        return Check(
            math.log(quality / (1 - quality)), "style" if style < faithful else "meaning", True, style
        )

    def choice_among(self, checks: Sequence[Check], copy: int | None) -> int:
        """`copy` is the place of the source's own check. Rounded, so that a batch decides no near tie."""
        if copy is not None and checks[copy].quality >= _GOOD_ENOUGH:
            return copy
        return max(range(len(checks)), key=lambda place: round(checks[place].odds + _FIRST * (not place), 2))


def _chance(features: Features, regression: weights.Regression) -> float:
    odds = regression.bias + sum(regression.contributions(features).values())
    return 1 / (1 + math.exp(-max(min(odds, 10), -10)))
