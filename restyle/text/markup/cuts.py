"""Markup that parts a text into sentences, although one sentence runs on across it."""

import re

from restyle.text.markup.html import BLOCKS

_OF_A_CHOICE = re.compile(r"[\w\s,=:.-]*+[{}][\w\s,=:.{}-]*+")
_TAG = re.compile(r"\s*+</?([\w:.-]++)[^<>]*+>\s*+")


def is_cut(markup: str, following: str) -> bool:
    """It is ICU's, or one tag that is no block of HTML's, as `<link>` is in an app's string."""
    if not (tag := _TAG.fullmatch(markup)):
        return _OF_A_CHOICE.fullmatch(markup) is not None
    return following.islower() if (name := tag[1].lower()) == "br" else name == "link" or name not in BLOCKS
