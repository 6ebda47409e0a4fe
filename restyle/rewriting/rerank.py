"""Reranking: which of a passage's candidates is used, if any, by their estimated quality."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from restyle.method import Candidate, Passage
from restyle.quality.check import Check
from restyle.quality.checker import Checker
from restyle.quality.estimator import GUARDED, Estimator
from restyle.quality.features import Attempt
from restyle.quality.profile import breaks_a_guard
from restyle.results import Alternative, Edit, edited
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.constraints import constrained_edits
from restyle.rewriting.document import Document
from restyle.text.placing import in_source
from restyle.text.wording import Wording

MOST_ALTERNATIVES = 5  # of a passage, with the chosen one


class NBest(NamedTuple):
    document: Document
    offset: int
    passage: Passage
    candidates: Sequence[Candidate]


class Choice(NamedTuple):
    edits: Sequence[Edit]  # of the document
    steps: tuple[str, ...]
    check: Check | None = None
    is_needless: bool = False  # the passage has so little of another style that no other method should try
    is_withheld: bool = False  # the checker preferred the passage to its best candidate
    system: str | None = None  # in a cascade
    scored: tuple[tuple[Sequence[Edit], Check], ...] = ()  # all the candidates that it was chosen among


def first_valid(n_best: NBest) -> Choice:
    if option := next(_valid_options(n_best), None):
        return option.choice
    return Choice((), n_best.candidates[0].steps if n_best.candidates else ())


def best_checked(n_best_lists: Sequence[NBest], checker: Checker, style_scorer: StyleScorer) -> list[Choice]:
    # Only those that the method prefers to leaving the passage as it is.
    options = [
        list(takewhile(lambda option: option.choice.edits, _valid_options(n_best))) for n_best in n_best_lists
    ]
    texts = [option.text for of_passage in options for option in of_passage]
    pieces = {text: style_scorer.wordings_of(text) for text in texts}
    wholes = {
        text: parts[0] if len(parts) == 1 else Wording.of(text, style_scorer.language.tokenize(text))
        for text, parts in pieces.items()
    }
    sources = [Wording.of(n_best.passage.text, n_best.passage.tokens) for n_best in n_best_lists]
    style_scorer.classify([piece for parts in pieces.values() for piece in parts])
    attempts = [
        Attempt(
            source,
            wholes[text],
            edits,
            style_scorer.least_odds(pieces[text]),
            candidate.nll,
            candidate.is_teachers,
        )
        for source, of_passage in zip(sources, options, strict=True)
        for text, edits, _, candidate in of_passage
    ]
    checker.encode(sources)
    every_check, choices = iter(checker.check(attempts)), []
    for n_best, source, of_passage in zip(n_best_lists, sources, options, strict=True):
        checks = [
            _guarded(_with_odds(next(every_check), option.candidate.odds), n_best.passage, option.text)
            for option in of_passage
        ]
        if not checks:
            choices.append(first_valid(n_best)._replace(is_needless=checker.is_needless(source)))
            continue
        best = checker.choice_among(checks)
        if checker.withholds(source, checks[best]):
            steps = ("left alone by the checker",)
            choice = Choice((), steps, is_needless=checker.is_needless(source), is_withheld=True)
        else:
            choice = of_passage[best].choice._replace(check=checks[best])
        scored = tuple((option.choice.edits, check) for option, check in zip(of_passage, checks, strict=True))
        choices.append(choice._replace(scored=scored))
    return choices


def best_estimated(n_best: NBest, estimator: Estimator, *, may_stay: bool) -> Choice:
    """Among the candidates and, if it `may_stay`, the passage itself. With none, nothing is known of it."""
    source, options = n_best.passage.text, list(_valid_options(n_best))
    if not options:
        return Choice((), ())
    rivals = [option.candidate._replace(text=option.text) for option in options]
    choices = {option.text: option.choice for option in options}
    if may_stay:
        choices.setdefault(source, Choice((), ("left alone, since it seems to have the style",)))
    checks = [estimator.check(source, text, rivals) for text in choices]
    best = estimator.choice_among(checks, [*choices].index(source) if source in choices else None)
    scored = tuple((c.edits, check) for c, check in zip(choices.values(), checks, strict=True) if c.edits)
    return [*choices.values()][best]._replace(check=checks[best], scored=scored)


def calibrated(choice: Choice, offset: float) -> Choice:
    """With `offset` added to the log-odds of its edits. What may have broken a guard is never lifted."""

    def moved(check: Check) -> Check:
        return check._replace(odds=check.odds + offset) if offset < 0 or check.quality > GUARDED else check

    check = moved(choice.check) if choice.check and choice.edits else choice.check
    return choice._replace(check=check, scored=tuple((edits, moved(each)) for edits, each in choice.scored))


def alternatives_of(n_best: NBest, choice: Choice) -> list[Alternative]:
    """The chosen rewrite, if there is one, and then the best others that read differently."""
    view, last = n_best.document.view, n_best.offset + len(n_best.passage.text)
    start, end = view.around(n_best.offset, last)
    if view.text[last : last + 1].strip():  # markup between two sentences that touch is the second's
        end = view.ends[last]
    found: dict[str, Alternative] = {}
    # Rounded qualities, so that what else was in the batch does not reorder near ties.
    ranked = sorted(choice.scored, key=lambda scored: (scored[0] is not choice.edits, -scored[1].quality))
    for edits, check in ranked:
        placed = in_source(view, edits)
        if (text := edited(view.source, placed, start, end)) not in found:
            found[text] = Alternative(start, end, text, check.quality, edits is choice.edits, tuple(placed))
        if len(found) == MOST_ALTERNATIVES:
            break
    return list(found.values())


class _Option(NamedTuple):
    text: str
    edits: Sequence[Edit]  # of the passage
    choice: Choice
    candidate: Candidate


def _with_odds(check: Check, odds: float | None) -> Check:
    return check if odds is None else check._replace(odds=odds)


def _guarded(check: Check, passage: Passage, text: str) -> Check:
    """A corpus's labels do not tell whether its style negates, as a sentiment does."""
    if breaks_a_guard(passage.text, text, passage.habits.language, allowed=("negation", "number")):
        return check._replace(odds=min(check.odds, math.log(GUARDED / (1 - GUARDED))), problem="meaning")
    return check


def _valid_options(n_best: NBest) -> Iterator[_Option]:
    """The candidates that break no constraint, in order."""
    document, offset, passage, candidates = n_best
    for candidate in candidates:
        edits = constrained_edits(passage, candidate)
        if edits is not None and (placed := document.placed(edits, offset, passage)) is not None:
            yield _Option(edited(passage.text, edits), edits, Choice(placed, candidate.steps), candidate)
