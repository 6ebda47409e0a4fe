"""Texts as the student's tokens."""

from collections.abc import Iterator, Sequence
from typing import Any


class Encoder:
    def __init__(self, tokenizer: Any, styles: Sequence[str]) -> None:
        self.tokenizer, self._styles = tokenizer, styles
        # Several times as fast for a short text. A tokenizer in Python, such as Marian's, has none.
        self._backend = getattr(tokenizer, "backend_tokenizer", None)
        if self._backend is not None:
            self._backend.encode_special_tokens = True  # a text that holds `</s>` is text all the same
            # It was saved with those of its last call.
            self._backend.no_padding()
            self._backend.no_truncation()

    def bare(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode(texts, add_special_tokens=False)

    def sources(self, texts: Sequence[str], targets: Sequence[int]) -> list[list[int]]:
        return self._encode([f"{self._styles[t]}: {text}" for text, t in zip(texts, targets, strict=True)])

    def copyable_tokens(self, texts: Sequence[str]) -> list[set[int]]:
        """Of each text's words, in any of the forms that a rewrite may give them."""
        forms = [list(_forms(text)) for text in texts]
        encoded = iter(self.bare([form for group in forms for form in group]))
        return [{token for _ in group for token in next(encoded)} for group in forms]

    def _encode(self, texts: Sequence[str], **options: bool) -> list[list[int]]:
        valid = [text.encode(errors="replace").decode() for text in texts]  # it refuses a lone surrogate
        if self._backend is None:
            return [self.tokenizer.encode(text, split_special_tokens=True, **options) for text in valid]
        return [encoding.ids for encoding in self._backend.encode_batch_fast(valid, **options)]


def _forms(text: str) -> Iterator[str]:
    """A word has other tokens at the start of a text, and with a capital."""
    yield from (f" {text}", f" {text.lower()}", f" {text.title()}")
    yield from (form for word in text.split() for form in {word, word.capitalize()})
