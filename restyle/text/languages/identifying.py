"""A language's code, from its name or from texts that are written in it."""

import difflib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from restyle.errors import RestyleError
from restyle.text.languages import ENGLISH, OTHER, described, language_names, language_of
from restyle.text.languages.neutral import Language
from restyle.text.tokens import words

_SENTENCES, _CHARACTERS = 300, 300  # that are looked at, and of each
_SURE, _SURELY_NOT = 0.8, 0.01
_SURELY_ENGLISH = 0.15  # the share of its function words


def code_of(given: str, place: str = "--language") -> str:
    """From a code, a tag such as `pt-BR`, or a name in English."""
    codes = {name.casefold(): code for code, name in language_names().items()}
    key = given.strip().casefold()
    if key in codes and key not in language_names():  # `ga` is Irish, though there is a language Ga
        return codes[key]
    if (code := key.replace("_", "-").partition("-")[0]) in language_names():
        return code
    close = difflib.get_close_matches(key, codes, n=1)
    hint = f"did you mean {described(codes[close[0]])}?" if close else "give a code, such as de or zh"
    raise RestyleError(f"{place}: there is no language {given!r}; {hint}")


def sampled(count: int) -> list[int]:
    """Which of so many texts to look at."""
    size = min(count, _SENTENCES)
    return [step * (count - 1) // max(size - 1, 1) for step in range(size)]


def identified(texts: Sequence[str]) -> tuple[str, dict[str, float]]:
    """The code of their language, and the share of them that is surely in each language."""
    texts = [text[:_CHARACTERS] for text in texts]
    votes = Counter(_identifier().classify(text)[0] for text in texts)
    shares = {code: count / len(texts) for code, count in votes.most_common() if code != OTHER.code}
    if max(shares.values(), default=0) > 0.5:
        return next(iter(shares)), shares
    if language_of(_counts(texts)) is ENGLISH:  # chat, which the library takes for a creole
        return ENGLISH.code, shares
    return _identifier().rank(" ".join(texts))[0][0], shares  # short sentences tell only together


def identified_or_english(texts: Sequence[str]) -> str:
    """For texts that may be too few to tell. Plain English is known without loading the library's model."""
    texts = [texts[place][:_CHARACTERS] for place in sampled(len(texts))]
    if _is_surely_english(texts):
        return ENGLISH.code
    code, together = identified(texts)[0], " ".join(texts)
    is_plain = all(letter.isascii() for letter in together if letter.isalpha())
    return ENGLISH.code if is_plain and _identifier().classify(together)[0] != code else code


def is_foreign(text: str, language: Language) -> bool:
    """Whether it is surely not in the language. Which it is in may be unsure, as between close relatives."""
    if language is ENGLISH and _is_surely_english([text]):
        return False
    return dict(_identifier().rank(text)).get(language.code, 1.0) < _SURELY_NOT


def _is_surely_english(texts: Sequence[str]) -> bool:
    return language_of(_counts(texts), _SURELY_ENGLISH) is ENGLISH


def _counts(texts: Sequence[str]) -> Counter[str]:
    return Counter(word for text in texts for word in words(text) if word)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True, min_confidence=_SURE)
    identifier.set_languages(
        [code for code in identifier.labels if code in language_names() and code != "zxx"]
    )
    return identifier
