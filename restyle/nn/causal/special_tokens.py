"""Users' text stays text to a tokenizer, even where it spells a special token."""

from collections.abc import Sequence
from typing import Any


def defused(tokenizer: Any, text: str) -> str:
    """For a turn of a chat, which the text then cannot end."""
    for token in tokenizer.added_tokens_decoder.values():
        if token.special and token.content in text:
            text = text.replace(token.content, " ".join(token.content))
    return text


def bare_tokens(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    valid = [text.encode(errors="replace").decode() for text in texts]  # it refuses a lone surrogate
    return tokenizer(valid, add_special_tokens=False, split_special_tokens=True)["input_ids"] if valid else []
