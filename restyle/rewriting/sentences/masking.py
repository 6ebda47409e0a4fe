"""Masking. A pretrained model reads prose, with a placeholder for whatever it might not copy."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.prose import is_cased, is_tokenised, joined
from restyle.text.tokens import Token

_MASK = re.compile(r"X\d+")
# Of what is protected, these are shown, since they say something about the words around them.
_PLAIN = re.compile(r"(?!X\d)[a-z0-9À-ž'’][a-z0-9À-ž.,:'’/&-]{0,19}|[\"“”‘()$%?!.,:;&-]", re.IGNORECASE)


class Masked(NamedTuple):
    text: str
    hidden: dict[str, Sequence[Token]]  # what each placeholder stands for


class Masker(NamedTuple):
    """Masks a sentence, given how its corpus is written."""

    language: Language
    cased: bool
    tokenised: bool

    @classmethod
    def of(cls, texts: Sequence[str], language: Language) -> "Masker":
        return cls(language, is_cased(texts), is_tokenised(texts))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Masker":
        return cls(language_named(stored["language"]), stored["cased"], stored["tokenised"])

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"language": self.language.code}

    def mask(self, text: str, tokens: Sequence[Token], hides: Callable[[Token], bool]) -> Masked:
        hidden: dict[str, list[Token]] = {}

        def spelt() -> Iterator[tuple[Token, str]]:
            hiding, end = False, 0
            for token in tokens:
                is_ending = hiding and token.locked and token.start == end and token.word.isalpha()  # {n}th
                was_hiding, hiding, end = hiding, is_ending or hides(token), token.end
                if hiding and not was_hiding:
                    hidden[f"X{len(hidden) + 1}"] = []
                    # With a space on each side, even if it touches a word.
                    yield Token(len(text) + 1, -1, "", True), f"X{len(hidden)}"
                if hiding:
                    hidden[f"X{len(hidden)}"].append(token)
                else:
                    yield token, text[token.start : token.end]

        return Masked(joined(text, spelt(), self.language, cased=self.cased), {**hidden})

    def plainly(self, text: str) -> str:
        return self.mask(text, self.language.tokenize(text), lambda _: False).text


def is_unusual(text: str, token: Token) -> bool:
    if _MASK.fullmatch(text, token.start, token.end):  # it would be taken for one of ours
        return True
    return token.locked and not _PLAIN.fullmatch(text, token.start, token.end)
