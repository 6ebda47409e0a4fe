"""A language that is known by its code, and has no file of its own. What it needs comes from ICU and CLDR."""

import re
from collections.abc import Mapping
from functools import lru_cache

from restyle.text.languages import general_tokens, unspaced
from restyle.text.languages.neutral import Language
from restyle.text.tokens import Token, spelling_of

_WIDE = dict(zip(",.!?;:", "，。！？；：", strict=True))
_NARROW_AFTER_A_LETTER = re.compile(f"(?<=[{unspaced.LETTERS}])[,.!?]")
_LONGEST_SHORTENED = 12  # letters


class Named(Language):
    learns_capitals = True

    def __init__(self, code: str) -> None:
        self.code = code

    def tokenize(self, text: str) -> list[Token]:
        return general_tokens.tokenize(text)

    def words(self, text: str) -> tuple[str, ...]:
        return tuple([token.word for token in self.tokenize(text)])

    def treebank(self, text: str) -> str:
        tokens = general_tokens.written_tokens(text)
        return " ".join(spelling_of(general_tokens.narrow(written)) for _, written in tokens)

    def spaced_out(self, text: str) -> str:
        return unspaced.spaced_out(text)

    def is_unspaced(self, word: str) -> bool:
        return unspaced.RUN.match(word) is not None

    def has_no_stops(self, word: str) -> bool:
        return unspaced.WITHOUT_STOPS.match(word) is not None

    def is_shortened(self, written: str) -> bool:
        is_initial = len(written) == 1 and written.lower() != written.upper()
        return is_initial or (
            len(written) <= _LONGEST_SHORTENED and written.isalpha() and _is_listed(written, self.code)
        )

    def marks_as_in(self, text: str) -> Mapping[str, str]:
        if not unspaced.EAST_ASIAN.search(text) or _NARROW_AFTER_A_LETTER.search(text):
            return {}
        return _WIDE | {",": "、"} if self.code == "ja" and "，" not in text else _WIDE


@lru_cache(maxsize=1 << 14)
def _is_listed(written: str, code: str) -> bool:
    """Among the abbreviations after which ICU ends no sentence. It has them for a few languages."""
    from icu4py.breakers import SentenceBreaker

    return len(list(SentenceBreaker(f"{written}. A", f"{code}@ss=standard"))) == 1
