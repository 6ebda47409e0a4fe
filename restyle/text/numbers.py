"""A text's numbers by their value, for a rewrite that is free to spell `3` as `three`."""

import re
from collections import Counter

from restyle.text.languages.neutral import Language

# With its sign, its currency and its scale, since `$5 million` is not `5`.
_DIGITS = re.compile(r"(?:(?<![\w.)])[-−.])?[$£€¥]?\d++(?>(?:[.,]\d++)*)(?:\s?%|\s[mb]illion\b)?")


def makes_up_a_number(source: str, rewrite: str, language: Language) -> bool:
    """Or puts two in another order, which may swap what they count. `One` is as good as `a`."""
    rest = iter(_numbers(source, language))
    return not all(value in rest for value in _numbers(rewrite, language, but="one"))


def drops_a_number(source: str, rewrite: str, language: Language) -> bool:
    return bool(Counter(_numbers(source, language, but="one")) - Counter(_numbers(rewrite, language)))


def _numbers(text: str, language: Language, but: str = "") -> list[str]:
    found = {match.span(): "".join(match[0].split()) for match in _DIGITS.finditer(text)}
    ends = {end for _, end in found}
    tokens = language.tokenize(text)
    for span in language.number_spans([token.word for token in tokens]):
        for token in tokens[span]:
            if token.word != but and token.end not in ends:
                found[token.start, token.end] = language.number_value(token.word)
    return [found[span] for span in sorted(found)]
