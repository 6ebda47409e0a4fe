"""Hashes by which sentences are split and told apart. Changing one would move every user's rows."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator

from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language
from restyle.text.sentences import split_sentences


def fingerprint(text: str) -> int:
    """It ignores case, spacing and punctuation."""
    return hash_of(re.sub(r"\W+", "", folded(text)))


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def hash_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def marks_of(text: str, language: Language) -> Iterator[int]:
    """The fingerprints of a text and of its sentences."""
    yield fingerprint(text)
    if len(spans := split_sentences(text, language)) > 1:
        yield from (fingerprint(text[start:end]) for start, end in spans)


def touches(texts: Iterable[str], marks: Container[int], language: Language = OTHER) -> bool:
    return any(mark in marks for text in texts for mark in marks_of(text, language))


def marks_in(texts: Iterable[str], language: Language = OTHER) -> set[int]:
    return {mark for text in texts for mark in marks_of(text, language)}
