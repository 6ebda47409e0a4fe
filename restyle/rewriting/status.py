"""Where a rewrite's status is decided, with its confidence, quality and problems.

`changed`: it was edited, and reaches the style. `already`: it was left, and surely has the style. `failed`:
anything else, which includes a quality under `min_quality` and text that is unlike the training data.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from restyle.quality.check import Check
from restyle.quality.checker import Checker
from restyle.quality.estimator import GUARDED
from restyle.results import Problem, Status
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.document import Document
from restyle.rewriting.rerank import Choice
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording

_LOW_QUALITY = 0.5  # a problem is named below this, even if the caller accepts less
_UNCHECKED = Check(-math.inf, "unfamiliar", confidence=0.5)  # a passage that the method gave nothing for


class Outcome(NamedTuple):
    status: Status
    confidence: float
    quality: float | None = None
    problems: tuple[Problem, ...] = ()


def decide(
    document: Document,
    choices: Sequence[Choice],
    sentences: Sequence[Wording],
    style_scorer: StyleScorer,
    checker: Checker | None,
    min_quality: float,
    style_count: int,
) -> Outcome:
    """`sentences` are the document's after the `choices`. The scorer and the checker have read them."""
    if not sentences:
        outcome = _without_words(document.view.source, style_count, has_checker=bool(checker))
    elif checker:
        untouched = set(sentences).intersection(document.wordings)
        checks = [choice.check for choice in choices if choice.check]
        outcome = _by_checker(sentences, untouched, checks, style_scorer, checker, min_quality)
    else:
        outcome = _by_style_alone(sentences, style_scorer, is_edited=any(choice.edits for choice in choices))
    if outcome.status == "already" and any(choice.edits for choice in choices):  # only terms were replaced
        outcome = outcome._replace(status="changed")
    return _with_unread_word(outcome) if document.unread else outcome


def by_estimates(choices: Sequence[Choice], min_quality: float) -> Outcome:
    """A text is as good as its worst passage. One with no words to edit has nothing against it."""
    checks = sorted(choice.check or _UNCHECKED for choice in choices)
    quality = checks[0].quality if checks else 1.0
    failed = quality < min_quality or _UNCHECKED in checks
    problems = (check.problem for check in checks if check.quality < max(min_quality, _LOW_QUALITY))
    status: Status = "failed" if failed else "changed" if any(c.edits for c in choices) else "already"
    confidence = min((check.confidence for check in checks), default=1.0)
    return Outcome(status, round(confidence, 3), quality, tuple(dict.fromkeys(problems)))


def with_forbidden_term(outcome: Outcome) -> Outcome:
    return Outcome("failed", 0.0, 0.0, ("term", *outcome.problems))


def _without_words(text: str, style_count: int, *, has_checker: bool) -> Outcome:
    chance = round(1 / style_count, 3)
    if not has_checker:
        return Outcome("failed" if text.strip() else "already", chance)
    return Outcome("failed", chance, 0.0, ("neutral",)) if text.strip() else Outcome("already", chance, 1.0)


def _by_style_alone(sentences: Sequence[Wording], style_scorer: StyleScorer, *, is_edited: bool) -> Outcome:
    score = style_scorer.score(sentences)
    if is_edited:
        return Outcome("changed" if score.reached else "failed", score.confidence)
    return Outcome("already" if score.sure else "failed", score.confidence)


def _by_checker(
    sentences: Sequence[Wording],
    untouched: set[Wording],
    checks: Sequence[Check],
    style_scorer: StyleScorer,
    checker: Checker,
    min_quality: float,
) -> Outcome:
    """`untouched` are those of the result's `sentences` that the source has too. Each rewrite has a check."""
    whole = style_scorer.score(sentences)
    # What has no style, such as a signature, says nothing about the text's.
    neutral = {left for left in untouched if checker.is_neutral(left) and not checker.shows_target(left)}
    styled = [sentence for sentence in sentences if sentence not in neutral]
    score = style_scorer.score(styled) if neutral and styled else whole

    if not checks and not any(map(checker.is_familiar, sentences)):
        return Outcome("failed", whole.confidence, 0.0, ("unfamiliar",))
    is_unfamiliar = _is_largely_unfamiliar(sentences, checker, style_scorer.language)
    is_foreign = any(map(checker.foreign_clauses, sentences))
    contradicts = any(checker.contradicts_target(each, is_left=each in untouched) for each in sentences)
    problems: list[Problem] = ["unfamiliar"] * (is_unfamiliar or is_foreign)
    problems += ["style"] * contradicts
    if checks:
        quality = min(check.quality for check in checks)
        problems += ["style"] * (checker.knows_styles and not score.reached)
    elif whole.sure and any(map(checker.shows_target, styled)):
        quality = whole.confidence
        problems += ["style"] * (quality < min_quality)
    else:
        quality = 0.0
        problems.append("style" if styled else "neutral")

    quality = round(GUARDED * quality, 3) if is_foreign or contradicts else quality
    failed = bool(problems) or quality < min_quality
    problems += [check.problem for check in sorted(checks) if check.quality < max(min_quality, _LOW_QUALITY)]
    status: Status = "failed" if failed else "changed" if checks else "already"
    return Outcome(status, whole.confidence, quality, tuple(dict.fromkeys(problems)))


def _with_unread_word(outcome: Outcome) -> Outcome:
    """A word with hidden letters, such as `s***`, may be the very one that carries the style."""
    if outcome.quality is None:
        return outcome._replace(status="failed")
    return Outcome("failed", outcome.confidence, 0.0, tuple(dict.fromkeys((*outcome.problems, "unfamiliar"))))


def _is_largely_unfamiliar(sentences: Sequence[Wording], checker: Checker, language: Language) -> bool:
    """By the words that are not names, so that a signature or a heading fails no letter."""

    def size(sentence: Wording) -> int:
        words = language.spaced_out(sentence.text).split()
        return sum(word[0].isalpha() and not word[0].isupper() for word in words)

    distinct = set(sentences)
    unfamiliar = (sentence for sentence in distinct if not checker.is_familiar(sentence))
    return 3 * sum(map(size, unfamiliar)) > sum(map(size, distinct))
