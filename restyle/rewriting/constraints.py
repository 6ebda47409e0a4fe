"""The hard constraints on any method's candidate. Here it is repaired, checked and turned into edits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from restyle.method import Candidate, Passage
from restyle.results import Edit, edited
from restyle.text.diffs import diff
from restyle.text.languages.neutral import Language
from restyle.text.marked import is_reworded_in_place, place_of
from restyle.text.markup.placeholders import placeholders
from restyle.text.numbers import makes_up_a_number
from restyle.text.protection import is_literal, protected_phrases
from restyle.text.sentences import BREAK
from restyle.text.tokens import Span, Token
from restyle.text.words import has_word

_LAST_WORD = re.compile(r"(?<!\w)(\w++)\s++\Z")


def constrained_edits(passage: Passage, candidate: Candidate) -> Sequence[Edit] | None:
    """The candidate as edits that are clear of the protected spans, or None if it breaks a constraint."""
    source, protected, text = passage.text, passage.protected, candidate.text
    language = passage.habits.language
    if text == source:
        return ()
    # Where a word recurs, several diffs are equally short, and only the method knows which it meant.
    is_aligned = not passage.marked and _is_diff(candidate.stretches, source, text, protected)
    if not is_aligned:
        text = _repaired(source, text.strip(), language)
    tokens = language.tokenize(text)
    places = _places_of([source[start:end] for start, end in protected], text, tokens)
    if (
        places is None
        or not (_keeps_literals if passage.is_free else _keeps_locked)(passage, text, tokens)
        or (protected and _placeholders(text) != _placeholders(source))
        or BREAK.findall(text) != BREAK.findall(source)
        or not has_word([token.word for token in tokens])
    ):
        return None
    if is_aligned and not candidate.evidence:
        return candidate.stretches
    edits = candidate.stretches if is_aligned else _diff(passage, text, places)
    return None if edits is None else [replace(edit, evidence=_evidence(edit, candidate)) for edit in edits]


def keeps_facts(source: str, output: str, language: Language) -> bool:
    """Whether a pair to train on keeps its numbers and addresses. It may change their case, and symbols."""

    def facts(text: str) -> list[str]:
        return [fact.lower() for fact in _facts(text, language.tokenize(text)) if any(map(str.isalnum, fact))]

    same_in_words = language.keeps_numbers(language.words(source), language.words(output))
    return same_in_words and facts(source) == facts(output)


def _is_diff(edits: Sequence[Edit], source: str, text: str, protected: list[Span]) -> bool:
    """Whether the edits are true of both texts, in order, and clear of the protected spans."""
    spans = sorted([*protected, *((edit.start, edit.end) for edit in edits)])
    return (
        all(0 <= edit.start <= edit.end <= len(source) for edit in edits)
        and all(source[edit.start : edit.end] == edit.old != edit.new for edit in edits)
        and all(left.end <= right.start for left, right in pairwise(edits))
        and all(end <= start for (_, end), (start, _) in pairwise(spans))
        and edited(source, edits) == text
    )


def _diff(passage: Passage, text: str, places: Sequence[Span]) -> list[Edit] | None:
    """With the protected spans at their `places`. None if markup would end up on other words."""
    source, language = passage.text, passage.habits.language
    moved = {span: place_of(span, source, text) for span in passage.marked}
    kept = [*zip(passage.protected, places, strict=True), *((old, new) for old, new in moved.items() if new)]
    ends = (pair for old, new in kept for pair in zip(old, new, strict=True))
    cuts = list(pairwise(sorted([(0, 0), *ends, (len(source), len(text))])))
    if any(first > last for (_, first), (_, last) in cuts):
        return None
    edits = [edit for (a, c), (b, d) in cuts for edit in diff(source, a, b, text[c:d], language)]
    reworded = (span for span, place in moved.items() if not place)
    return edits if all(is_reworded_in_place(span, source, edits) for span in reworded) else None


def _repaired(source: str, text: str, language: Language) -> str:
    """A word that the method left standing before an edit agrees with what now follows it."""
    edits: list[Edit] = []
    for edit in diff(source, 0, len(source), text, language):
        before = _LAST_WORD.search(source, edits[-1].end if edits else 0, edit.start)
        following = (edit.new + source[edit.end :]).lstrip().partition(" ")[0]
        # A capital in mid-sentence marks a name, as in `Plan A`, or an acronym, whose sound is unknown.
        if before and (before[1].islower() or not before.start()) and following.islower():
            form = language.agreeing(before[1].lower(), following)
            if form != before[1].lower():
                edits.append(Edit(*before.span(1), before[1], form.title() if before[1].istitle() else form))
        edits.append(edit)
    return edited(source, edits)


def _places_of(phrases: Sequence[str], text: str, tokens: Sequence[Token]) -> list[Span] | None:
    """Where each phrase stands in the text, as whole tokens and after the one before."""
    if not phrases:
        return []
    starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
    places, end = [], 0
    for phrase in phrases:
        start = text.find(phrase, end)
        while start >= 0 and not (start in starts and start + len(phrase) in ends):
            start = text.find(phrase, start + 1)
        if start < 0:
            return None
        places.append((start, end := start + len(phrase)))
    return places


def _keeps_locked(passage: Passage, text: str, tokens: Sequence[Token]) -> bool:
    source, language, is_protected = passage.text, passage.habits.language, bool(passage.protected)
    return (
        _facts(text, tokens) == (_facts(source, language.tokenize(source)) if is_protected else [])
        and not (is_protected and _amounts(text, language) != _amounts(source, language))
        and language.keeps_numbers([t.word for t in passage.tokens], [t.word for t in tokens])
    )


def _keeps_literals(passage: Passage, text: str, tokens: Sequence[Token]) -> bool:
    """Of a free passage. Whether it may drop a number depends on its style, and is the estimator's to say."""
    source, language = passage.text, passage.habits.language
    old, new = (list(filter(is_literal, found)) for found in (language.tokenize(source), tokens))
    return _facts(text, new) == _facts(source, old) and not makes_up_a_number(source, text, language)


def _facts(text: str, tokens: Sequence[Token]) -> list[str]:
    """Numbers, addresses and the like. None may be made up, nor two joined as `5 stars,6` into `5,6`."""
    return [text[token.start : token.end] for token in tokens if token.locked]


def _amounts(text: str, language: Language) -> list[str]:
    """A sign or a unit put beside a number makes it another: `-5`, `5 million`."""
    phrases = (text[start:end] for start, end in protected_phrases(text, language))
    return [phrase for phrase in phrases if any(map(str.isdigit, phrase))]


def _placeholders(text: str) -> list[str]:
    """The source's are hidden by now, but a word put against a sign makes a new one: `%good`."""
    return [text[start:end] for start, end in placeholders(text)]


def _evidence(edit: Edit, candidate: Candidate) -> tuple[str, ...]:
    near = (
        part.evidence for part in candidate.stretches if part.start <= edit.end and edit.start <= part.end
    )
    return tuple(dict.fromkeys(reason for reasons in (*near, candidate.evidence) for reason in reasons))
