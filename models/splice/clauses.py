"""A sentence's clauses, and their character n-grams, which do not depend on how words were segmented."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from restyle.text.words import Words, clauses

EDGE = ""  # stands before and after a clause

Letters = tuple[str, ...]


def clause_spans(words: Words) -> list[slice]:
    """The stretches between marks."""
    marks = {word for word in words if not any(map(str.isalnum, word))}
    return clauses(words, marks) if marks else [slice(0, len(words))]


def letters_of(words: Iterable[str]) -> Letters:
    return tuple(letter for word in words for letter in _letters(word))


def is_wide(word: str) -> bool:
    return unicodedata.east_asian_width(word[0]) == "W"


@lru_cache(1 << 16)
def _letters(word: str) -> Letters:
    """A wide character, as in Chinese, has a meaning of its own. Any other word counts as one letter."""
    return tuple(word) if is_wide(word) else (word,)


def ngrams_of(letters: Letters, *sizes: int) -> list[Letters]:
    edged = (EDGE, *letters, EDGE)
    ngrams = (edged[start : start + size] for size in sizes for start in range(len(edged) - size + 1))
    return list(dict.fromkeys(ngrams))
