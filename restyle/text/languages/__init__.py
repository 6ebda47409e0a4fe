"""A file for each language that has rules of its own. A model has one language: that of its corpus.

`neutral` has the base class, and the three `english` files the rules of English. Any other is `named`, which
finds the words of a script without spaces by `unspaced`; a few add their closed classes of words to that.
`identifying` tells which one a user has.
"""

from collections import Counter
from collections.abc import Mapping, Set
from functools import cache

from restyle.text.languages.english import FUNCTION_WORDS, English
from restyle.text.languages.french import French
from restyle.text.languages.german import German
from restyle.text.languages.named import Named
from restyle.text.languages.neutral import Language
from restyle.text.languages.portuguese import Portuguese
from restyle.text.languages.russian import Russian
from restyle.text.languages.spanish import Spanish

ENGLISH, OTHER = English(), Language()
_NAMED = {"de": German, "es": Spanish, "fr": French, "pt": Portuguese, "ru": Russian}

# Those words are a quarter of English prose, and a seventh of terse chat.
_LEAST_SHARE = 0.08


@cache
def language_named(code: str | None) -> Language:
    code = code or OTHER.code
    return {ENGLISH.code: ENGLISH, OTHER.code: OTHER}.get(code) or _NAMED.get(code, Named)(code)


@cache
def language_names() -> Mapping[str, str]:
    """In English, by their codes in ISO 639."""
    from babel import Locale

    return {code: name for code, name in Locale("en").languages.items() if code.isalpha()}


def described(code: str) -> str:
    if code == ENGLISH.code:
        return "English (en)"
    return "not English" if code == OTHER.code else f"{language_names().get(code, code)} ({code})"


def language_of(counts: Counter[str], least: float = _LEAST_SHARE) -> Language:
    """From how often a corpus has each word."""
    words = sum(count for word, count in counts.items() if word[0].isalpha())
    return ENGLISH if sum(counts[word] for word in FUNCTION_WORDS) >= least * words else OTHER


def language_among(commonest: Set[str]) -> Language:
    """For a model folder that names no language, and has no counts either."""
    return ENGLISH if len(FUNCTION_WORDS & commonest) >= max(1, len(commonest) // 100) else OTHER
