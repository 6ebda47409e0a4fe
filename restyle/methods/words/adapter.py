"""A word editor as a method: a passage goes out as lower-case words, and word edits come back as text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from restyle.limits import BATCH
from restyle.methods.protocol import Candidate, Passage, Piece
from restyle.methods.words.rendering import render
from restyle.methods.words.vetting import vetted
from restyle.models.words import Draft, Request, WordEdit, WordEditor
from restyle.results import edited
from restyle.text.wording import Wording

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class WordAdapter:
    editor: WordEditor
    long_sentences: bool = True

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self.editor.style_logits([sentence.words for sentence in sentences])

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        requests = [_request(passage, piece) for passage in passages for piece in passage.pieces]
        drafts = (
            draft
            for start in range(0, len(requests), BATCH)
            for draft in self.editor.rewrite(requests[start : start + BATCH], strength)
        )
        return [_candidates(passage, [next(drafts) for _ in passage.pieces]) for passage in passages]


def _request(passage: Passage, piece: Piece) -> Request:
    _, _, words, locked = zip(*passage.tokens[piece.tokens], strict=True)
    return Request(words, locked, piece.source, passage.target)


def _candidates(passage: Passage, drafts: Sequence[Draft]) -> list[Candidate]:
    """A sentence in several pieces has one, since the pieces' others could combine in too many ways."""
    others = drafts[0].others if len(drafts) == 1 else ()
    return [_candidate(passage, drafts), *(_candidate(passage, [other]) for other in others)]


def _candidate(passage: Passage, drafts: Sequence[Draft]) -> Candidate:
    """From a draft for each of the passage's pieces."""
    proposed = [
        WordEdit(part.start + edit.start, part.start + edit.end, edit.new, edit.evidence)
        for (part, _), draft in zip(passage.pieces, drafts, strict=True)
        for edit in draft.edits
        if 0 <= edit.start <= edit.end <= part.stop - part.start
    ]
    harmless = vetted(passage.tokens, proposed)
    edits = render(passage.text, passage.tokens, harmless, passage.habits) if harmless else []
    steps = tuple(step for draft in drafts for step in draft.steps)
    odds = min((draft.odds for draft in drafts if draft.odds is not None), default=None)
    return Candidate(edited(passage.text, edits), steps, stretches=edits, odds=odds)
