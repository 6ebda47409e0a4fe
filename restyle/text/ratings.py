"""Ratings in a text, such as `4/5` or `two stars`. Numbers are protected, so no rewrite turns one."""

import re

from restyle.text.languages.neutral import Language

_NUMBER = r"(?<![\w/.,:-])(?P<points>\d\d?(?:[.,]5)?)"
_USUAL_STARS = 5
_DRAWN = re.compile(r"[★⭐]\ufe0f?(?: ?[★⭐☆]\ufe0f?){0,4}")


def ratings_in(text: str, language: Language) -> list[float]:
    """Each as a share of its scale. One that a word follows is a date, a fraction or a `5 star hotel`."""
    words = text
    for token in reversed(language.tokenize(text)):
        if (value := language.number_value(token.word)) != token.word:
            words = words[: token.start] + value + words[token.end :]
    scale = rf" ?(?:{language.out_of}) ?(?P<most>5|10)"
    pattern = rf"{_NUMBER}(?:{scale})?(?P<stars>[ -]?(?:{language.stars})(?!\w))?(?P<more>[/.,:]?\d| ?\w)?"
    found = [
        float(match["points"].replace(",", ".")) / int(match["most"] or _USUAL_STARS)
        for match in re.finditer(pattern, words, re.IGNORECASE)
        if match["stars"] or (match["most"] and not match["more"])
    ]
    drawn = [(marks.count("★") + marks.count("⭐")) / _USUAL_STARS for marks in _DRAWN.findall(text)]
    return [share for share in found if share <= 1] + [share for share in drawn if share > 1 / _USUAL_STARS]
