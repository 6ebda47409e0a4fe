"""How much is rewritten at once, and how much of its data an export keeps."""

from collections.abc import Iterable, Iterator

from restyle.errors import RestyleError
from restyle.results import MAX_CHARACTERS

BATCH = 256  # the most sentences that a method is handed in one call
FEWEST_USES = 3  # of a run of words, for an export to keep its count; a pair's two sides make 2


def check_text(text: object, name: str) -> None:
    if not isinstance(text, str):
        raise RestyleError(f"{name} must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise RestyleError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Bounded in texts and in characters, and so in memory."""
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if len(batch) == BATCH or characters >= MAX_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
