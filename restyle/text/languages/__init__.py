"""A file for each language that has rules of its own. A model has one language: that of its corpus."""

from collections import Counter
from collections.abc import Set

from restyle.text.languages.english import TELLING_WORDS, English
from restyle.text.languages.neutral import Language

ENGLISH, OTHER = English(), Language()

# Those words are a quarter of English prose, and a seventh of terse chat.
_LEAST_SHARE = 0.08


def language_named(code: str) -> Language:
    return ENGLISH if code == ENGLISH.code else OTHER


def language_of(counts: Counter[str]) -> Language:
    """From how often a corpus has each word."""
    words = sum(count for word, count in counts.items() if word[0].isalpha())
    return ENGLISH if sum(counts[word] for word in TELLING_WORDS) >= _LEAST_SHARE * words else OTHER


def language_among(commonest: Set[str]) -> Language:
    """For a model folder that names no language, and has no counts either."""
    return ENGLISH if len(TELLING_WORDS & commonest) >= max(1, len(commonest) // 100) else OTHER
