"""Copies of a good rewrite that no reader would accept. They show what the judges make of bad ones."""

import random

from restyle.text.languages.neutral import Language

_LOST = 0.4  # of the words
_MISPLACED = 0.1


def untrue(text: str, other: str, language: Language) -> str:
    """With a part of it left out, or replaced by the end of another text."""
    words, strange, draw = _pieces(text, language), _pieces(other, language), random.Random(text)
    count = max(1, round(_LOST * len(words)))
    if draw.random() < 0.5:
        return "".join([*words[:-count], *strange[-count:]]).strip()
    start = draw.randrange(max(1, len(words) - count))
    return "".join([*words[:start], *words[start + count :]]).strip()


def garbled(text: str, other: str, language: Language) -> str:
    """With words of another text in the places of a few of its own."""
    words, draw = _pieces(text, language), random.Random(text)
    strange = [word for word in _pieces(other, language) if _is_word(word) and word not in words] or [""]
    places = [place for place, word in enumerate(words) if _is_word(word)]
    for place in draw.sample(places, min(len(places), 1 + int(_MISPLACED * len(places)))):
        words[place] = draw.choice(strange)
    return "".join(words).strip()


def _pieces(text: str, language: Language) -> list[str]:
    """Each token, with any space before it. In a spaced text the first has one too, since it may be moved."""
    text = " " * (" " in text) + text
    ends = [token.end for token in language.tokenize(text)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _is_word(piece: str) -> bool:
    return any(map(str.isalpha, piece))
