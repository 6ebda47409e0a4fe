"""Which of a passage's candidates is used, if any."""

from collections.abc import Sequence
from typing import NamedTuple

from restyle.method import Candidate, Passage
from restyle.quality.estimator import Check, Checker
from restyle.quality.features import Attempt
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
    is_needless: bool = False  # the passage has so little to turn that no other method should try
    system: str | None = None  # in a cascade
    weighed: tuple[tuple[Sequence[Edit], Check], ...] = ()  # all that it was chosen among


def first_valid(n_best: NBest) -> Choice:
    for candidate in n_best.candidates:
        if (edits := _edits(n_best, candidate)) is not None:
            return Choice(edits[1], candidate.steps)
    return Choice((), n_best.candidates[0].steps if n_best.candidates else ())


def best_checked(n_best_lists: Sequence[NBest], checker: Checker, style_scorer: StyleScorer) -> list[Choice]:
    options = [_options(n_best) for n_best in n_best_lists]
    texts = [option.text for own in options for option in own]
    pieces = {text: style_scorer.wordings_of(text) for text in texts}
    wholes = {
        text: own[0] if len(own) == 1 else Wording.of(text, style_scorer.language.tokenize(text))
        for text, own in pieces.items()
    }
    sources = [Wording.of(n_best.passage.text, n_best.passage.tokens) for n_best in n_best_lists]
    style_scorer.read([piece for own in pieces.values() for piece in own])
    attempts = [
        Attempt(
            source, wholes[text], edits, style_scorer.least_odds(pieces[text]), made.nll, made.is_teachers
        )
        for source, own in zip(sources, options, strict=True)
        for text, edits, _, made in own
    ]
    checker.encode(sources)
    every_check, choices = iter(checker.check(attempts)), []
    for n_best, source, own in zip(n_best_lists, sources, options, strict=True):
        checks = [_with_odds(next(every_check), option.made.odds) for option in own]
        if not checks:
            choices.append(first_valid(n_best)._replace(is_needless=checker.is_needless(source)))
            continue
        best = checker.choice_among(checks)
        if checker.withholds(source, checks[best]):
            choice = Choice((), ("left alone by the checker",), is_needless=checker.is_needless(source))
        else:
            choice = own[best].choice._replace(check=checks[best])
        weighed = tuple((option.choice.edits, check) for option, check in zip(own, checks, strict=True))
        choices.append(choice._replace(weighed=weighed))
    return choices


def alternatives_of(n_best: NBest, choice: Choice) -> list[Alternative]:
    """The chosen rewrite, if there is one, and then the best others that read differently."""
    view, last = n_best.document.view, n_best.offset + len(n_best.passage.text)
    start, end = view.around(n_best.offset, last)
    if view.text[last : last + 1].strip():  # markup between two sentences that touch is the second's
        end = view.ends[last]
    found: dict[str, Alternative] = {}
    # Rounded qualities, so that what else was in the batch does not reorder near ties.
    for edits, check in sorted(choice.weighed, key=lambda own: (own[0] is not choice.edits, -own[1].quality)):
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
    made: Candidate


def _with_odds(check: Check, odds: float | None) -> Check:
    return check if odds is None else check._replace(odds=odds)


def _options(n_best: NBest) -> list[_Option]:
    """The admitted rewrites that the method prefers to leaving the passage as it is."""
    options = []
    for candidate in n_best.candidates:
        if (found := _edits(n_best, candidate)) is not None:
            own, placed = found
            if not placed:
                break
            text = edited(n_best.passage.text, own)
            options.append(_Option(text, own, Choice(placed, candidate.steps), candidate))
    return options


def _edits(n_best: NBest, candidate: Candidate) -> tuple[Sequence[Edit], Sequence[Edit]] | None:
    """Of the passage and of the document, or None if the candidate breaks a promise."""
    edits = constrained_edits(n_best.passage, candidate)
    placed = None if edits is None else n_best.document.placed(edits, n_best.offset, n_best.passage)
    return None if edits is None or placed is None else (edits, placed)
