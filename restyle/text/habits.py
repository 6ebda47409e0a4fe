"""How one text is written, so that new words can be written the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    marks: Mapping[str, str] = field(default_factory=dict)  # `，` for `,`
    capitals: frozenset[str] = frozenset()  # words that the target style writes with one

    @classmethod
    def of(
        cls,
        text: str,
        sentences: Sequence[Sequence[Token]],
        language: Language,
        capitals: frozenset[str] = frozenset(),
    ) -> Self:
        apart = [
            left.end < right.start
            for tokens in sentences
            for left, right in pairwise(tokens)
            if right.word in _CLINGING
        ]
        curly = "’" in text or ("“" in text and "'" not in text)
        cased, tokenised = text != text.lower(), sum(apart) > len(apart) / 2
        return cls(cased, tokenised, "’" if curly else "'", language, language.marks_as_in(text), capitals)
