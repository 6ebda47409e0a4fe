"""A text in both of the forms that a classifier may want."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from restyle.text.tokens import Token, tokenize
from restyle.text.words import Words, clauses

STOPS = ".!?…。！？"


class Wording(NamedTuple):
    text: str  # as written, with its case and punctuation
    words: Words  # as `tokens.words` gives them
    starts: tuple[int, ...] = ()  # of each word in the text; only `clauses` needs them

    @classmethod
    def of(cls, text: str, tokens: Sequence[Token] | None = None) -> "Wording":
        """All of the text, or the part of it that `tokens` cover."""
        if not (tokens := tokenize(text) if tokens is None else tokens):
            return cls("", ())
        starts, ends, words, _ = zip(*tokens, strict=True)
        first = starts[0]
        return cls(text[first : ends[-1]], words, tuple([s - first for s in starts]) if first else starts)

    def clauses(self, joints: Container[str]) -> list["Wording"]:
        """Each is written with the sentence's capital and full stop, or it would seem careless beside it."""
        found = []
        for part in clauses(self.words, joints):
            bounds, stop = (*self.starts, len(self.text)), self.text[len(self.text.rstrip(STOPS)) :]
            text = self.text[bounds[part.start] : bounds[part.stop]].rstrip().removesuffix(stop) + stop
            text = text[0].upper() + text[1:] if self.text[0].isupper() else text
            found.append(Wording(text, self.words[part]))
        return found
