"""How one text is written, so that new words can be written the same way."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from restyle.text.languages.neutral import Language
from restyle.text.tokens import CLITICS, Token

_CLINGING = CLITICS.union(",.!?")


@dataclass(frozen=True)
class Habits:
    cased: bool
    tokenised: bool  # it was n't bad .
    apostrophe: str
    language: Language

    @classmethod
    def of(cls, text: str, sentences: Sequence[Sequence[Token]], language: Language) -> Self:
        apart = [
            left.end < right.start
            for tokens in sentences
            for left, right in pairwise(tokens)
            if right.word in _CLINGING
        ]
        curly = "’" in text or ("“" in text and "'" not in text)
        return cls(text != text.lower(), sum(apart) > len(apart) / 2, "’" if curly else "'", language)
