"""What the student reads: prose, with a stand-in for each thing that it could not be trusted to copy."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from restyle.text.languages.neutral import Language
from restyle.text.prose import joined
from restyle.text.tokens import Token, tokenize

STAND_IN = re.compile(r"X\d+")

# Of what is protected, these are shown, since they say something about the words around them.
_PLAIN = re.compile(r"(?!X\d)[a-z0-9À-ž'’][a-z0-9À-ž.,:'’/&-]{0,19}|[\"“”‘()$%?!.,:;&-]", re.IGNORECASE)


class Shown(NamedTuple):
    text: str
    hidden: dict[str, Sequence[Token]]  # what each stand-in stands for


class Script(NamedTuple):
    """How a corpus is written."""

    language: Language
    cased: bool
    tokenised: bool

    def shown(self, text: str, tokens: Sequence[Token], hides: Callable[[Token], bool]) -> Shown:
        hidden: dict[str, list[Token]] = {}

        def spelt() -> Iterator[tuple[Token, str]]:
            hiding = False
            for token in tokens:
                was_hiding, hiding = hiding, hides(token)
                if hiding and not was_hiding:
                    hidden[f"X{len(hidden) + 1}"] = []
                    # With a space on each side, even if it touches a word.
                    yield Token(len(text) + 1, -1, "", True), f"X{len(hidden)}"
                if hiding:
                    hidden[f"X{len(hidden)}"].append(token)
                else:
                    yield token, text[token.start : token.end]

        return Shown(joined(spelt(), self.language, cased=self.cased), {**hidden})

    def plainly(self, text: str) -> str:
        return self.shown(text, tokenize(text), lambda _: False).text


def is_unusual(text: str, token: Token) -> bool:
    return token.locked and not _PLAIN.fullmatch(text, token.start, token.end)


class Encoder:
    def __init__(self, tokenizer: Any, styles: Sequence[str]) -> None:
        self.tokenizer, self._styles = tokenizer, styles
        self._backend = tokenizer.backend_tokenizer  # several times as fast for a short text
        self._backend.encode_special_tokens = True  # a text that holds `</s>` is text all the same

    def bare(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode(texts, add_special_tokens=False)

    def sources(self, texts: Sequence[str], targets: Sequence[int]) -> list[list[int]]:
        return self._encode([f"{self._styles[t]}: {text}" for text, t in zip(texts, targets, strict=True)])

    def own_tokens(self, texts: Sequence[str]) -> list[set[int]]:
        """Of each text's words, in any of the forms that a rewrite may give them."""
        forms = [list(_forms(text)) for text in texts]
        encoded = iter(self.bare([form for own in forms for form in own]))
        return [{token for _ in own for token in next(encoded)} for own in forms]

    def _encode(self, texts: Sequence[str], **options: bool) -> list[list[int]]:
        valid = [text.encode(errors="replace").decode() for text in texts]  # it refuses a lone surrogate
        return [own.ids for own in self._backend.encode_batch_fast(valid, **options)]


def _forms(text: str) -> Iterator[str]:
    """A word has other tokens at the start of a text, and with a capital."""
    yield from (f" {text}", f" {text.lower()}", f" {text.title()}")
    yield from (form for word in text.split() for form in {word, word.capitalize()})
