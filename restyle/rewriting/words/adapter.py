"""A word editor as a method: a passage goes out as lower-case words, and word edits come back as text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from restyle.limits import BATCH
from restyle.method import Candidate, Passage, Piece
from restyle.results import Edit, edited
from restyle.rewriting.words.rendering import render
from restyle.rewriting.words.sanitize_edits import locks, sanitize_edits
from restyle.text.wording import Wording
from restyle.text.words import Draft, Request, WordEdit, WordEditor

if TYPE_CHECKING:
    from torch import Tensor

Drafted = tuple[Passage, Sequence[Draft]]  # a draft for each of its pieces


@dataclass(frozen=True)
class WordAdapter:
    editor: WordEditor
    long_sentences: bool = True
    by_pauses: bool = False  # what a space parts, in a script that needs none, is edited separately

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self.editor.style_logits([sentence.words for sentence in sentences])

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        parted = [_parts(passage) if self.by_pauses else [passage] for passage in passages]
        requests = [_request(part, piece) for parts in parted for part in parts for piece in part.pieces]
        drafts = (
            draft
            for start in range(0, len(requests), BATCH)
            for draft in self.editor.rewrite(requests[start : start + BATCH], strength)
        )
        return [
            _candidates([(part, [next(drafts) for _ in part.pieces]) for part in parts]) for parts in parted
        ]


def _parts(passage: Passage) -> list[Passage]:
    """The same text, with the tokens and pieces between each two pauses."""
    pauses, parts = passage.habits.language.pauses(passage.tokens), []
    for first, last in pairwise([0, *pauses, len(passage.tokens)]):
        pieces = [
            Piece(slice(max(span.start, first) - first, min(span.stop, last) - first), source)
            for span, source in passage.pieces
            if span.start < last and first < span.stop
        ]
        parts.append(replace(passage, tokens=passage.tokens[first:last], pieces=pieces))
    return parts


def _request(passage: Passage, piece: Piece) -> Request:
    tokens = passage.tokens[piece.tokens]
    words, locked = tuple([token.word for token in tokens]), tuple(locks(tokens, passage.habits.language))
    return Request(words, locked, piece.source, passage.target)


def _candidates(drafted: Sequence[Drafted]) -> list[Candidate]:
    """A sentence in several pieces has one, since the pieces' others could combine in too many ways."""
    drafts = [draft for _, of_part in drafted for draft in of_part]
    others = drafts[0].others if len(drafted) == len(drafts) == 1 else ()
    return [_candidate(drafted), *(_candidate([(drafted[0][0], [other])]) for other in others)]


def _candidate(drafted: Sequence[Drafted]) -> Candidate:
    edits = [edit for part, drafts in drafted for edit in _edits(part, drafts)]
    drafts = [draft for _, of_part in drafted for draft in of_part]
    steps = tuple(step for draft in drafts for step in draft.steps)
    odds = [of_clause for draft in drafts for of_clause in draft.odds]
    text = edited(drafted[0][0].text, edits)
    return Candidate(text, steps, stretches=edits, odds=_odds_of_all(odds) if odds else None)


def _edits(passage: Passage, drafts: Sequence[Draft]) -> list[Edit]:
    proposed = [
        WordEdit(part.start + edit.start, part.start + edit.end, edit.new, edit.evidence)
        for (part, _), draft in zip(passage.pieces, drafts, strict=True)
        for edit in draft.edits
        if 0 <= edit.start <= edit.end <= part.stop - part.start
    ]
    harmless = sanitize_edits(passage.tokens, proposed, passage.habits.language)
    return render(passage.text, passage.tokens, harmless, passage.habits) if harmless else []


def _odds_of_all(odds: Sequence[float]) -> float:
    """The log-odds that every clause will do, if they are independent."""
    log_p = -sum(math.log1p(math.exp(-of_clause)) for of_clause in odds)
    return log_p - math.log(-math.expm1(log_p))
