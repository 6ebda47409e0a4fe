"""Which of a passage's candidates is used, if any."""

from collections.abc import Sequence
from typing import NamedTuple

from restyle.method import Candidate, Passage
from restyle.quality.estimator import Check, Checker
from restyle.quality.features import Attempt
from restyle.results import Alternative, Edit, edited
from restyle.rewriting.confidence import Assessor
from restyle.rewriting.constraints import admitted
from restyle.rewriting.document import Document
from restyle.text.placing import in_source
from restyle.text.wording import Wording

MOST_ALTERNATIVES = 5  # of a passage, with the chosen one


class Offer(NamedTuple):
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


def first_admitted(offer: Offer) -> Choice:
    for candidate in offer.candidates:
        if (edits := _edits(offer, candidate)) is not None:
            return Choice(edits[1], candidate.steps)
    return Choice((), offer.candidates[0].steps if offer.candidates else ())


def best_checked(offers: Sequence[Offer], checker: Checker, assessor: Assessor) -> list[Choice]:
    options = [_options(offer) for offer in offers]
    texts = [option.text for own in options for option in own]
    pieces = {text: assessor.wordings_of(text) for text in texts}
    wholes = {
        text: own[0] if len(own) == 1 else Wording.of(text, assessor.language.tokenize(text))
        for text, own in pieces.items()
    }
    sources = [Wording.of(offer.passage.text, offer.passage.tokens) for offer in offers]
    assessor.read([piece for own in pieces.values() for piece in own])
    attempts = [
        Attempt(source, wholes[text], edits, assessor.least_odds(pieces[text]), made.doubt, made.is_teachers)
        for source, own in zip(sources, options, strict=True)
        for text, edits, _, made in own
    ]
    checker.read(sources)
    every_check, choices = iter(checker.check(attempts)), []
    for offer, source, own in zip(offers, sources, options, strict=True):
        checks = [_with_odds(next(every_check), option.made.odds) for option in own]
        if not checks:
            choices.append(first_admitted(offer)._replace(is_needless=checker.is_needless(source)))
            continue
        best = checker.choice_among(checks)
        if checker.withholds(source, checks[best]):
            choice = Choice((), ("left alone by the checker",), is_needless=checker.is_needless(source))
        else:
            choice = own[best].choice._replace(check=checks[best])
        weighed = tuple((option.choice.edits, check) for option, check in zip(own, checks, strict=True))
        choices.append(choice._replace(weighed=weighed))
    return choices


def alternatives_of(offer: Offer, choice: Choice) -> list[Alternative]:
    """The chosen rewrite, if there is one, and then the best others that read differently."""
    view, last = offer.document.view, offer.offset + len(offer.passage.text)
    start, end = view.around(offer.offset, last)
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


def _options(offer: Offer) -> list[_Option]:
    """The admitted rewrites that the method prefers to leaving the passage as it is."""
    options = []
    for candidate in offer.candidates:
        if (found := _edits(offer, candidate)) is not None:
            own, placed = found
            if not placed:
                break
            text = edited(offer.passage.text, own)
            options.append(_Option(text, own, Choice(placed, candidate.steps), candidate))
    return options


def _edits(offer: Offer, candidate: Candidate) -> tuple[Sequence[Edit], Sequence[Edit]] | None:
    """Of the passage and of the document, or None if the candidate breaks a promise."""
    edits = admitted(offer.passage, candidate)
    placed = None if edits is None else offer.document.placed(edits, offer.offset, offer.passage)
    return None if edits is None or placed is None else (edits, placed)
