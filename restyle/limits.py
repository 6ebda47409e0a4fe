"""How much is rewritten at once, and how much of its data an export keeps."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from restyle.errors import RestyleError
from restyle.results import MAX_CHARACTERS

T = TypeVar("T")

BATCH = 256  # the most sentences that a method is handed in one call
FEWEST_USES = 3  # of a run of words, for an export to keep its count; a pair's two sides make 2


def check_text(text: object, name: str) -> None:
    if not isinstance(text, str):
        raise RestyleError(f"{name} must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise RestyleError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Bounded in texts and in characters, and so in memory."""
    return chunks(texts, len, lambda: MAX_CHARACTERS, BATCH)


def chunks(
    items: Iterable[T], size: Callable[[T], int], room: Callable[[], float], most: float = math.inf
) -> Iterator[list[T]]:
    """Each ends once the sizes of its items reach `room()`, or it has `most` of them."""
    chunk: list[T] = []
    filled = 0
    for item in items:
        chunk.append(item)
        filled += size(item)
        if filled >= room() or len(chunk) >= most:
            yield chunk
            chunk, filled = [], 0
    if chunk:
        yield chunk
