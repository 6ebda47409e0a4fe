"""Quality estimation for every method: the chance that a reader accepts each rewrite, and which is best."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from restyle.method import Candidate
from restyle.quality import weights
from restyle.quality.check import Check
from restyle.quality.checker import Checker
from restyle.quality.features import Attempt
from restyle.quality.profile import Profile, breaks_a_guard
from restyle.quality.rivals import Features, features_of
from restyle.quality.settings import Checking
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording

GUARDED = 0.1  # of its quality, for a rewrite that breaks a guard

_REPEATED, _EDITED = 0.8, 0.3  # the least for a text that a served teacher repeats, and else the most
_GOOD_ENOUGH = Checking().min_quality  # a text of this quality is left, even for a likelier rewrite


class Rivals(NamedTuple):
    """A passage, and its valid candidates in their method's order."""

    source: Wording
    attempts: Sequence[Attempt]
    may_stay: bool = True  # even if every candidate changes it
    is_alone: bool = True  # it is the whole of its text


class Ranking(NamedTuple):
    checks: dict[str, Check]  # by text; the passage's own too, unless a classifier is to judge that
    best: str  # the passage's own text, if it is better left
    is_needless: bool  # it is left, and has so little of another style that no other method should try


class Estimator(NamedTuple):
    """For one target style, which is `known` from a labelled corpus or from pairs."""

    known: Checker | Profile
    language: Language

    def rank(self, passages: Sequence[Rivals]) -> list[Ranking]:
        found = []
        for rivals, checks in zip(passages, self._checks(passages), strict=True):
            guarded = {text: self._guarded(check, rivals, text) for text, check in checks.items()}
            best = self._best(rivals, guarded) if guarded else rivals.source.text
            found.append(Ranking(guarded, best, best == rivals.source.text and self._is_needless(rivals)))
        return found

    def _checks(self, passages: Sequence[Rivals]) -> Iterator[dict[str, Check]]:
        if isinstance(self.known, Checker):
            self.known.encode(rivals.source for rivals in passages)
            checks = iter(self.known.check([attempt for rivals in passages for attempt in rivals.attempts]))
            yield from ({a.candidate.text: next(checks) for a in rivals.attempts} for rivals in passages)
            return
        for source, attempts, may_stay, _ in passages:
            candidates = [attempt.candidate for attempt in attempts]
            texts = [candidate.text for candidate in candidates]
            texts += [source.text] if texts and may_stay else []
            yield {text: _by_pairs(source.text, text, candidates, self.known) for text in texts}

    def _guarded(self, check: Check, rivals: Rivals, text: str) -> Check:
        if text == rivals.source.text or not self._breaks_a_guard(rivals, text):
            return check
        return check._replace(odds=_logit(GUARDED * _chance(check.odds)), problem="meaning")

    def _breaks_a_guard(self, rivals: Rivals, text: str) -> bool:
        if isinstance(self.known, Checker):
            return self.known.breaks_a_guard(rivals.source, text)
        of_a_term = () if rivals.may_stay else ("name", "lone word")  # a forbidden term may be either
        allowed = [*self.known.allows, *of_a_term]
        return breaks_a_guard(rivals.source.text, text, self.language, allowed)

    def _is_needless(self, rivals: Rivals) -> bool:
        return isinstance(self.known, Checker) and self.known.is_needless(rivals.source)

    def _best(self, rivals: Rivals, checks: dict[str, Check]) -> str:
        source = rivals.source.text
        if isinstance(self.known, Checker):
            best = [*checks][self.known.choice_among([*checks.values()])]
            attempt = next(attempt for attempt in rivals.attempts if attempt.candidate.text == best)
            is_withheld = self.known.withholds(attempt, checks[best], is_alone=rivals.is_alone)
            return source if is_withheld else best
        if source in checks and checks[source].quality >= _GOOD_ENOUGH:
            return source
        return max(checks, key=lambda text: round(checks[text].odds, 2))  # so a batch decides no near tie


def _by_pairs(source: str, text: str, candidates: Sequence[Candidate], profile: Profile) -> Check:
    """The chance that it has the style, times that it is faithful."""
    features = features_of(source, text, candidates, profile)
    writer = weights.OF_TEACHERS if candidates[0].is_teachers else weights.OF_STUDENTS
    style = _chance(_odds(features, writer.style))
    faithful = 1.0 if text == source else _chance(_odds(features, writer.faithful))
    if text == source and features.copy_nll is None:  # a served teacher, which is taken at its word
        is_repeated = all(candidate.text == source for candidate in candidates)
        style = max(style, _REPEATED) if is_repeated else min(style, _EDITED)
    return Check(_logit(style * faithful), "style" if style < faithful else "meaning", True, style)


def _odds(features: Features, regression: weights.Regression) -> float:
    return regression.bias + sum(regression.contributions(features).values())


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(min(odds, 10), -10)))


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
