"""Reranking: which of a passage's candidates is used, if any, by their estimated quality."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from restyle.method import Candidate, Passage
from restyle.quality.check import Check
from restyle.quality.estimator import GUARDED, Estimator, Ranking, Rivals
from restyle.quality.features import Attempt
from restyle.results import Alternative, Edit, edited
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.constraints import constrained_edits
from restyle.rewriting.document import Document, wordings_of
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


class _Option(NamedTuple):
    candidate: Candidate  # with its text as it will stand
    edits: Sequence[Edit]  # of the passage
    choice: Choice


def first_valid(n_best: NBest) -> Choice:
    if option := next(_valid_options(n_best), None):
        return option.choice
    return Choice((), n_best.candidates[0].steps if n_best.candidates else ())


def is_valid(n_best: NBest, candidate: Candidate) -> bool:
    return any(_valid_options(n_best._replace(candidates=[candidate])))


def reranked(
    n_best_lists: Sequence[NBest],
    estimator: Estimator,
    scorer: StyleScorer | None,
    may_stay: Callable[[str], bool],
) -> list[Choice]:
    # A classifier judges a passage that is left, so then only those count that the method prefers to that.
    options = [
        list(takewhile(lambda option: option.edits or not scorer, _valid_options(n_best)))
        for n_best in n_best_lists
    ]
    texts = [option.candidate.text for of_passage in options for option in of_passage]
    pieces = {text: wordings_of(text, estimator.language) for text in texts}
    if scorer:
        scorer.classify([piece for parts in pieces.values() for piece in parts])

    def attempt(source: Wording, option: _Option) -> Attempt:
        parts = pieces[text := option.candidate.text]
        whole = parts[0] if len(parts) == 1 else Wording.of(text, estimator.language.tokenize(text))
        odds = scorer.least_odds(parts) if scorer else 0.0
        return Attempt(source, whole, option.edits, odds, option.candidate)

    passages = []
    for (document, _, passage, _), of_passage in zip(n_best_lists, options, strict=True):
        source = Wording.of(passage.text, passage.tokens)
        attempts = [attempt(source, option) for option in of_passage]
        passages.append(Rivals(source, attempts, may_stay(passage.text), len(document.wordings) == 1))
    return list(map(_chosen, n_best_lists, options, estimator.rank(passages)))


def _chosen(n_best: NBest, options: Sequence[_Option], ranking: Ranking) -> Choice:
    checks, best, is_needless = ranking
    choices = {option.candidate.text: option.choice for option in options}
    if not options:
        choice = first_valid(n_best)
    elif best in choices:
        choice = choices[best]
    elif best in checks:
        choice = Choice((), ("left alone, since it seems to have the style",))
    else:
        choice = Choice((), ("left alone by the checker",), is_withheld=True)
    scored = tuple((each.edits, checks[text]) for text, each in choices.items() if each.edits)
    return choice._replace(check=checks.get(best), is_needless=is_needless, scored=scored)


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


def _valid_options(n_best: NBest) -> Iterator[_Option]:
    """The candidates that break no constraint, in order."""
    document, offset, passage, candidates = n_best
    for candidate in candidates:
        edits = constrained_edits(passage, candidate)
        if edits is not None and (placed := document.placed(edits, offset, passage)) is not None:
            repaired = candidate._replace(text=edited(passage.text, edits))
            yield _Option(repaired, edits, Choice(placed, candidate.steps))
