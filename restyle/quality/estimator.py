"""Quality estimation by pairs: the chance that a rewrite has the style, times that it is faithful."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from restyle.method import Candidate
from restyle.quality import weights
from restyle.quality.check import Check
from restyle.quality.profile import Profile, breaks_a_guard
from restyle.quality.rivals import Features, features_of
from restyle.text.languages.neutral import Language

GUARDED = 0.1  # the most that a rewrite is trusted if it breaks a guard

_REPEATED, _EDITED = 0.8, 0.3  # the least for a text that a served teacher repeats, and else the most
_GOOD_ENOUGH = 0.5  # a text with this chance of having the style is left, even for a likelier rewrite


class Estimator(NamedTuple):
    """For one target style."""

    profile: Profile
    language: Language

    def check(self, source: str, text: str, candidates: Sequence[Candidate]) -> Check:
        """`text` is the source, or that of one of the `candidates` for it."""
        features = features_of(source, text, candidates, self.profile)
        writer = weights.OF_TEACHERS if candidates[0].is_teachers else weights.OF_STUDENTS
        style = _chance(features, writer.style)
        faithful = 1.0 if text == source else _chance(features, writer.faithful)
        if text == source and features.copy_nll is None:  # a served teacher, which is taken at its word
            is_repeated = all(candidate.text == source for candidate in candidates)
            style = max(style, _REPEATED) if is_repeated else min(style, _EDITED)
        if text != source and breaks_a_guard(source, text, self.language, self.profile.allows):
            faithful = min(faithful, GUARDED)
        quality = style * faithful
        return Check(
            math.log(quality / (1 - quality)), "style" if style < faithful else "meaning", True, style
        )

    def choice_among(self, checks: Sequence[Check], copy: int | None) -> int:
        """`copy` is the place of the source's own check. Rounded, so that a batch decides no near tie."""
        if copy is not None and checks[copy].quality >= _GOOD_ENOUGH:
            return copy
        return max(range(len(checks)), key=lambda place: round(checks[place].odds, 2))


def _chance(features: Features, regression: weights.Regression) -> float:
    odds = regression.bias + sum(regression.contributions(features).values())
    return 1 / (1 + math.exp(-max(min(odds, 10), -10)))
