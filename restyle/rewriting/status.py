"""What a model says of its own rewrite of a whole text."""

from collections.abc import Sequence
from typing import NamedTuple

from restyle.quality.estimator import Check, Checker
from restyle.results import Problem, Status
from restyle.rewriting.confidence import StyleScorer
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording

_DOUBTFUL = 0.5  # a problem is named below this quality, even if the caller accepts less


class Outcome(NamedTuple):
    status: Status
    confidence: float
    quality: float | None = None
    problems: tuple[Problem, ...] = ()


def wordless(text: str, styles: int, *, checked: bool) -> Outcome:
    chance = round(1 / styles, 3)
    if not checked:
        return Outcome("failed" if text.strip() else "already", chance)
    return Outcome("failed", chance, 0.0, ("neutral",)) if text.strip() else Outcome("already", chance, 1.0)


def unchecked(sentences: Sequence[Wording], style_scorer: StyleScorer, *, is_edited: bool) -> Outcome:
    verdict = style_scorer.verdict(sentences)
    if is_edited:
        return Outcome("changed" if verdict.reached else "failed", verdict.confidence)
    return Outcome("already" if verdict.sure else "failed", verdict.confidence)


def checked(
    sentences: Sequence[Wording],
    untouched: Sequence[Wording],
    checks: Sequence[Check],
    style_scorer: StyleScorer,
    checker: Checker,
    min_quality: float,
) -> Outcome:
    """`untouched` are those of the result's `sentences` that the source has too. Each rewrite has a check."""
    whole = style_scorer.verdict(sentences)
    # What has no style of its own, such as a signature, says nothing about the text's.
    silent = {own for own in untouched if checker.is_neutral(own) and not checker.shows_target(own)}
    telling = [own for own in sentences if own not in silent]
    verdict = style_scorer.verdict(telling) if silent and telling else whole

    if not checks and not any(map(checker.is_familiar, sentences)):
        return Outcome("failed", whole.confidence, 0.0, ("unfamiliar",))
    problems: list[Problem] = ["unfamiliar"] * _is_largely_unfamiliar(
        sentences, checker, style_scorer.language
    )
    if checks:
        quality = min(check.quality for check in checks)
        problems += ["style"] * (not verdict.reached)
    elif whole.sure and any(map(checker.shows_target, telling)):
        quality = whole.confidence
        problems += ["style"] * (quality < min_quality)
    else:
        quality = 0.0
        problems.append("style" if telling else "neutral")

    failed = bool(problems) or quality < min_quality
    problems += [check.problem for check in sorted(checks) if check.quality < max(min_quality, _DOUBTFUL)]
    status: Status = "failed" if failed else "changed" if checks else "already"
    return Outcome(status, whole.confidence, quality, tuple(dict.fromkeys(problems)))


def with_unread_word(said: Outcome) -> Outcome:
    """A masked word may be the very one that carries the style."""
    if said.quality is None:
        return said._replace(status="failed")
    return Outcome("failed", said.confidence, 0.0, tuple(dict.fromkeys((*said.problems, "unfamiliar"))))


def _is_largely_unfamiliar(sentences: Sequence[Wording], checker: Checker, language: Language) -> bool:
    """By the words that are not names, so that a signature or a heading fails no letter."""
    sizes = {
        own: sum(
            word[0].isalpha() and not word[0].isupper() for word in language.spaced_out(own.text).split()
        )
        for own in sentences
    }
    return 3 * sum(size for own, size in sizes.items() if not checker.is_familiar(own)) > sum(sizes.values())
