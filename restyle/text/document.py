"""One text on its way through a method: out as pieces of words, and back as edits."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from restyle.models.rewriter import Draft, WordEdit, Words
from restyle.results import Edit
from restyle.text.habits import Habits
from restyle.text.lexicon import Lexicon
from restyle.text.pieces import has_word, pieces
from restyle.text.protection import protected_sentences
from restyle.text.rendering import render
from restyle.text.sentences import group_sentences
from restyle.text.tokens import Token, tokenize
from restyle.text.vetting import vetted


class Piece(NamedTuple):
    """A sentence, or a part of a very long one that begins `offset` tokens into it."""

    sentence: int
    offset: int
    words: Words
    locked: tuple[bool, ...]

    @property
    def editable(self) -> bool:
        return has_word([word for word, locked in zip(self.words, self.locked, strict=True) if not locked])


class Document:
    def __init__(self, text: str, lexicon: Lexicon, keep: re.Pattern[str] | None) -> None:
        self.text = text
        self._sentences = protected_sentences(text, lexicon, keep)
        self.pieces = _pieces_of(self._sentences)

    def edits(self, drafts: Mapping[Piece, Draft]) -> tuple[Edit, ...]:
        """The edits of the text that the drafts of some of its pieces come to."""
        proposed: dict[int, list[WordEdit]] = defaultdict(list)
        for piece, draft in drafts.items():
            proposed[piece.sentence] += [
                replace(edit, start=edit.start + piece.offset, end=edit.end + piece.offset)
                for edit in draft.edits
                if 0 <= edit.start <= edit.end <= len(piece.words)
            ]
        habits = Habits.of(self.text, self._sentences)
        edits = []
        for index, tokens in enumerate(self._sentences):
            if harmless := vetted(tokens, proposed[index]):
                edits += render(self.text, tokens, harmless, habits)
        return tuple(edits)


def words_by_piece(text: str) -> list[Words]:
    """What the classifier reads of a text."""
    return [piece.words for piece in _pieces_of(list(group_sentences(text, tokenize(text))))]


def _pieces_of(sentences: Sequence[Sequence[Token]]) -> list[Piece]:
    found = []
    for index, tokens in enumerate(sentences):
        _, _, words, locked = zip(*tokens, strict=True)
        found += [Piece(index, s.start, words[s], locked[s]) for s in pieces(words) if has_word(words[s])]
    return found
